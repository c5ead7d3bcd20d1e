// SPDX-License-Identifier: GPL-2.0
#include "listing.h"

#define MAX_DEPTH_SHOWN 100

void listing_begin_line(const struct listing *listing, u64 time, size_t depth)
{
	if (listing->output->has_times)
		put_time(listing->output, time);
	put_spaces(2 + 2 * min_t(size_t, depth, MAX_DEPTH_SHOWN));
}

static void put_heading(struct listing *listing, const struct trace_source *source)
{
	struct entry *title = table_entry(&listing->titles, source, 0);

	if (!listing->skips_sources) {
		put_headings_up_to(listing->output, source);
		return;
	}
	title->item = title->item ?: format("%s:\n", source_title(source));
	put_text(title->item);
}

static void put_thread(struct listing *listing, const struct context *context, u64 time)
{
	struct entry *title = table_entry(&listing->titles, context->task ?: (void *)listing,
					  context->thread);

	title->item = title->item ?: format("[%s]\n", thread_title(context));
	listing_begin_line(listing, time, 0);
	put_text(title->item);
}

void listing_turn_to(struct listing *listing, const struct context *context, u64 time)
{
	if (context->source == listing->source && context->thread == listing->thread)
		return;
	if (context->source != listing->source)
		put_heading(listing, context->source);
	if (context->has_thread && listing->names_threads)
		put_thread(listing, context, time);
	listing->source = context->source;
	listing->thread = context->thread;
}

bool is_remark(const struct event *event)
{
	return event->type == EVENT_MARK || event->type == EVENT_UNIT ||
	       event->type == EVENT_OVERFLOW || event->type == EVENT_BAD_PACKET;
}

void put_remark(const struct output *output, const struct event *event)
{
	if (event->type == EVENT_MARK) {
		const struct deed *mark = mark_of(output, event);

		put_format("[mark %lld %lld: %s]\n", mark->values[0], mark->values[1],
			   escape(mark->name, ""));
	} else if (event->type == EVENT_UNIT) {
		const char *name = unit_event_name(event);

		put_text("[event ");
		put_decimal(event->value);
		if (name) {
			put_text(": ");
			put_text(name);
		}
		put_text("]\n");
	} else {
		put_text("[trace lost]\n");
	}
}

void listing_end(const struct listing *listing)
{
	if (!listing->skips_sources)
		put_headings_up_to(listing->output, NULL);
}
