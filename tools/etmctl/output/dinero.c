// SPDX-License-Identifier: GPL-2.0
/* Instruction fetches, in Dinero IV's extended din format. */
#include "instruction.h"

struct dinero {
	struct consumer consumer;
	struct writer *out;
};

static int take(struct consumer *self, const struct event *event)
{
	struct writer *out = ((struct dinero *)self)->out;
	u64 address = event->start;

	for (u64 i = 0; event->type == EVENT_RANGE && i < event->value; i++) {
		unsigned int size = instruction_size(&event->context, address);

		write_char(out, 'i');
		write_char(out, ' ');
		write_hex(out, address);
		write_char(out, ' ');
		write_char(out, '0' + size);
		write_char(out, '\n');
		address += size;
	}
	return write_result(out);
}

static struct consumer *begin(struct output *output)
{
	struct dinero *dinero = alloc(sizeof(*dinero));

	*dinero = (struct dinero){ .consumer.take = take, .out = &output->writer };
	list_append(&output->analysis.notes,
		    "these are instruction fetches only: the trace has no data addresses");
	return &dinero->consumer;
}

const struct output_format dinero_format = {
	.name = "dinero",
	.begin = begin,
	.is_timeline = true,
};
