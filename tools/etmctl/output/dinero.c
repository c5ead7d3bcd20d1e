// SPDX-License-Identifier: GPL-2.0
/* Instruction fetches, in Dinero IV's extended din format. */
#include "instruction.h"

static int take(struct consumer *self, const struct event *event)
{
	u64 address = event->start;

	for (u64 i = 0; event->type == EVENT_RANGE && i < event->value; i++) {
		unsigned int size = instruction_size(&event->context, address);

		put_char('i');
		put_char(' ');
		put_hex(address);
		put_char(' ');
		put_char('0' + size);
		put_char('\n');
		address += size;
	}
	return put_result();
}

static struct consumer *begin(struct output *output)
{
	static struct consumer consumer = { take };

	list_append(&output->notes,
		    "these are instruction fetches only: the trace has no data addresses");
	return &consumer;
}

const struct output_format dinero_format = { "dinero", begin, .is_timeline = true };
