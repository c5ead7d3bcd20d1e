// SPDX-License-Identifier: GPL-2.0
/* A line for each instruction: its address, function, source line and disassembly. */
#include "instruction.h"
#include "listing.h"

/* Longer ranges are written a line at a time. */
#define MAX_KEPT_LINES 128
/* The time and the indentation. */
#define MARGIN (TIME_WIDTH + 2)

/* The lines from one address on, each with room for the margin if there are times. */
struct lines_text {
	const char *text;
	size_t count;
	/* Where each begins, and then where the last ends. */
	u32 offsets[];
};

struct instructions {
	struct consumer consumer;
	struct listing listing;
	/* The text for each address of each space. It grows with the code, not with the trace. */
	struct table lines;
	/* The same for where each range begins, as a struct lines_text. */
	struct table ranges;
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

static const char *line_at_address(struct instructions *instructions, const struct context *context,
				   u64 address)
{
	const struct functions *functions = &instructions->listing.output->analysis.functions;
	struct table_entry *line = table_get(&instructions->lines, context->space, address);

	line->item = line->item ?: (void *)describe(functions, context, address);
	return line->item;
}

static void write_each_line(struct instructions *instructions, const struct context *context,
			    u64 address, u64 count, u64 time)
{
	for (; count; count--) {
		listing_begin_line(&instructions->listing, time, 0);
		write_text(&instructions->listing.output->writer,
			   line_at_address(instructions, context, address));
		address += instruction_size(context, address);
	}
}

static struct lines_text *collect_lines(struct instructions *instructions,
					const struct context *context, u64 address, size_t count)
{
	struct lines_text *lines = alloc(sizeof(*lines) + (count + 1) * sizeof(*lines->offsets));
	size_t margin = instructions->listing.output->has_times ? MARGIN : indentation(0);
	const char *texts[MAX_KEPT_LINES];
	char *text;

	for (size_t i = 0; i < count; i++) {
		texts[i] = line_at_address(instructions, context, address + i * INSTRUCTION_SIZE);
		lines->offsets[i + 1] = lines->offsets[i] + margin + strlen(texts[i]);
	}
	text = memset(alloc(lines->offsets[count] + 1), ' ', lines->offsets[count]);
	for (size_t i = 0; i < count; i++)
		memcpy(text + lines->offsets[i] + margin, texts[i],
		       lines->offsets[i + 1] - lines->offsets[i] - margin);
	lines->text = text;
	lines->count = count;
	return lines;
}

/* Returns false, and has written nothing, if its lines must be written one by one. */
static inline bool write_at_once(struct instructions *instructions, const struct context *context,
				 const struct range *range)
{
	struct listing *listing = &instructions->listing;
	struct writer *out = &listing->output->writer;
	size_t count = range->instructions, size;
	struct time_text time = {};
	const struct lines_text *lines;
	struct table_entry *entry;
	char *at;

	if (count > MAX_KEPT_LINES ||
	    (listing->output->has_times && !listing_time_text(listing, range->time, &time)))
		return false;
	entry = table_get(&instructions->ranges, context->space, range->start);
	lines = entry->item;
	if (!lines || lines->count < count) {
		entry->item = collect_lines(instructions, context, range->start, count);
		lines = entry->item;
	}
	size = lines->offsets[count];
	if (size > WRITER_SIZE)
		return false;
	at = memcpy(write_room(out, size), lines->text, size);
	out->used += size;
	if (listing->output->has_times)
		for (size_t i = 0; i < count; i++)
			put_time_text(at + lines->offsets[i], time);
	return true;
}

static void write_ranges(struct instructions *instructions, const struct event *event)
{
	const struct context *context = &event->context;
	bool was_renamed = context->task && context->task->former_names.count;

	for_each_range(range, event) {
		if (was_renamed)
			listing_turn_to(&instructions->listing, context, range->time);
		if (!write_at_once(instructions, context, range))
			write_each_line(instructions, context, range->start, range->instructions,
					range->time);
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
	if (event->type == EVENT_RANGES)
		write_ranges(instructions, event);
	else if (event->type == EVENT_RANGE)
		write_each_line(instructions, &event->context, event->start, event->value,
				event->time);
	if (is_range(event))
		return write_result(out);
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
	output->job.detail = BATCHED_RANGES;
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
