// SPDX-License-Identifier: GPL-2.0
/* A line for each instruction: its address, function, source line and disassembly. */
#include "instruction.h"
#include "listing.h"

struct instructions {
	struct consumer consumer;
	struct listing listing;
	/* The text for each address of each space. It grows with the code, not with the trace. */
	struct table lines;
	struct table exceptions;
};

static const char *describe(const struct context *context, u64 address)
{
	struct place place = space_place_of(context->space, address);

	return format("%llx  %-28s  %-20s  %s\n", address, place_text(&place),
		      line_text(&place, false) ?: "?", instruction_text(context, address));
}

static void put_range(struct instructions *instructions, const struct event *range)
{
	const struct context *context = &range->context;
	u64 address = range->start;

	for (u64 i = 0; i < range->value; i++) {
		struct entry *line = table_entry(&instructions->lines, context->space, address);

		line->item = line->item ?: (void *)describe(context, address);
		listing_begin_line(&instructions->listing, range->time, 0);
		put_text(line->item);
		address += instruction_size(context, address);
	}
}

static void put_interruption(struct instructions *instructions, const struct event *event)
{
	struct entry *name;

	if (event->type == EVENT_GAP) {
		put_text("[gap]\n");
	} else if (event->type == EVENT_NO_CODE) {
		put_text("[no code at ");
		put_hex(event->start);
		put_text("]\n");
	} else {
		name = table_entry(&instructions->exceptions, event->context.source, event->value);
		name->item = name->item ?: format("[%s]\n", exception_name(event));
		put_text(name->item);
	}
}

static int take(struct consumer *self, const struct event *event)
{
	struct instructions *instructions = (struct instructions *)self;
	struct listing *listing = &instructions->listing;

	if (event->type == EVENT_CONTEXT || event->type == EVENT_TIMESTAMP ||
	    event->type == EVENT_CYCLES)
		return 0;

	listing_turn_to(listing, &event->context, event->time);
	if (event->type == EVENT_RANGE) {
		put_range(instructions, event);
		return put_result();
	}
	listing_begin_line(listing, event->time, 0);
	if (is_remark(event))
		put_remark(listing->output, event);
	else
		put_interruption(instructions, event);
	return put_result();
}

static struct consumer *begin(struct output *output)
{
	struct instructions *instructions = alloc(sizeof(*instructions));

	*instructions = (struct instructions){ { take }, { output, true, output->has_times } };
	return disassembler_load() ? NULL : &instructions->consumer;
}

static int end(struct consumer *self)
{
	listing_end(&((struct instructions *)self)->listing);
	return 0;
}

const struct output_format instructions_format = { "instructions", begin, end,
						   .is_timeline = true };
