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

static const char *describe(const struct functions *functions, const struct context *context,
			    u64 address)
{
	struct place place = space_place_of(context->space, address);
	const char *where = place_text(functions, &place);
	const struct inlined *inlined = NULL;

	if (functions->view.shows_inlines && place.program)
		inlined = inlined_at(place.program, place.address);
	if (inlined)
		where = format("%s in %s", where, shown_name(functions, inlined->linkage_name));
	return format("%llx  %-28s  %-20s  %s\n", address, where, line_text(&place) ?: "?",
		      instruction_text(context, address));
}

static void write_range(struct instructions *instructions, const struct event *range)
{
	struct writer *out = &instructions->listing.output->writer;
	const struct context *context = &range->context;
	u64 address = range->start;

	for (u64 i = 0; i < range->value; i++) {
		struct table_entry *line = table_get(&instructions->lines, context->space, address);

		line->item =
			line->item ?:
				(void *)describe(&instructions->listing.output->analysis.functions,
						 context, address);
		listing_begin_line(&instructions->listing, range->time, 0);
		write_text(out, line->item);
		address += instruction_size(context, address);
	}
}

static void write_other(struct instructions *instructions, const struct event *event)
{
	struct writer *out = &instructions->listing.output->writer;
	struct table_entry *name;

	if (event->type == EVENT_GAP) {
		write_text(out, "[gap]\n");
	} else if (event->type == EVENT_CYCLES) {
		write_char(out, '[');
		write_decimal(out, event->value);
		write_text(out, event->value == 1 ? " cycle]\n" : " cycles]\n");
	} else if (event->type == EVENT_NO_CODE) {
		write_text(out, "[no code at ");
		write_hex(out, event->start);
		write_text(out, "]\n");
	} else {
		name = table_get(&instructions->exceptions, event->context.source, event->value);
		name->item = name->item ?:
					  format("[%s]\n",
						 exception_name(event->context.source, event->value));
		write_text(out, name->item);
	}
}

static int take(struct consumer *self, const struct event *event)
{
	struct instructions *instructions = (struct instructions *)self;
	struct listing *listing = &instructions->listing;
	struct writer *out = &listing->output->writer;

	if (event->type == EVENT_CONTEXT || event->type == EVENT_TIMESTAMP)
		return 0;

	listing_turn_to(listing, &event->context, event->time);
	if (event->type == EVENT_RANGE) {
		write_range(instructions, event);
		return write_result(out);
	}
	listing_begin_line(listing, event->time, 0);
	if (is_remark(event))
		write_remark(listing->output, event);
	else
		write_other(instructions, event);
	return write_result(out);
}

static struct consumer *begin(struct output *output)
{
	struct instructions *instructions = alloc(sizeof(*instructions));

	*instructions = (struct instructions){
		.consumer.take = take,
		.listing = { .output = output,
			     .names_threads = true,
			     .skips_sources = output->job.in_time_order },
	};
	return disassembler_load() ? NULL : &instructions->consumer;
}

static int end(struct consumer *self)
{
	listing_end(&((struct instructions *)self)->listing);
	return 0;
}

const struct output_format instructions_format = {
	.name = "instructions",
	.begin = begin,
	.end = end,
	.is_timeline = true,
};
