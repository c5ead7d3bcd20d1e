// SPDX-License-Identifier: GPL-2.0
/* The headings, times and remarks of the formats that have a line for each event. */
#include "listing.h"

#define DECIMALS 9
/* So many upper digits fit in the column, with the point if there is one. */
#define MAX_UPPER_SECONDS 99999
#define MAX_UPPER_TICKS	  999999

bool listing_set_upper(struct listing *listing, u64 upper)
{
	bool has_clock = listing->output->capture->clock.rate;
	char text[sizeof(listing->upper_text)] = "";

	if (has_clock && upper <= MAX_UPPER_SECONDS)
		sprintf(text, "%4llu.%llu", upper / 10, upper % 10);
	else if (!has_clock && upper && upper <= MAX_UPPER_TICKS)
		sprintf(text, "%6llu", upper);
	listing->upper = upper;
	memcpy(&listing->upper_text, text, sizeof(text));
	return listing->upper_text;
}

void listing_write_any_time(struct listing *listing, u64 time)
{
	struct output *output = listing->output;
	struct writer *out = &output->writer;

	time = time_since_start(output, time);
	if (!output->capture->clock.rate) {
		write_padded(out, time, TIME_WIDTH, ' ');
		return;
	}
	write_padded(out, time / NS_PER_SECOND, TIME_WIDTH - 1 - DECIMALS, ' ');
	write_char(out, '.');
	write_padded(out, time % NS_PER_SECOND, DECIMALS, '0');
}

static void write_heading(struct listing *listing, const struct trace_source *source)
{
	struct table_entry *title = table_get(&listing->titles, source, 0);

	if (!listing->skips_sources) {
		write_headings_up_to(listing->output, source);
		return;
	}
	title->item = title->item ?: format("%s:\n", source_title(source));
	write_text(&listing->output->writer, title->item);
}

static void write_thread(struct listing *listing, const struct context *context, u64 time)
{
	struct table_entry *title = table_get(&listing->titles, listing->name ?: (void *)listing,
					      context->thread);

	title->item = title->item ?: format("[%s]\n", thread_title(context, time));
	listing_begin_line(listing, time, 0);
	write_text(&listing->output->writer, title->item);
}

void listing_turn_to(struct listing *listing, const struct context *context, u64 time)
{
	const char *name = context->task ? thread_name_at(context->task, time) : NULL;

	if (context->source == listing->source && context->thread == listing->thread &&
	    name == listing->name)
		return;
	listing->name = name;
	if (context->source != listing->source)
		write_heading(listing, context->source);
	if (context->has_thread && listing->names_threads)
		write_thread(listing, context, time);
	listing->source = context->source;
	listing->thread = context->thread;
}

bool is_remark(const struct event *event)
{
	return event->type == EVENT_MARK || event->type == EVENT_UNIT ||
	       event->type == EVENT_OVERFLOW || event->type == EVENT_BAD_PACKET ||
	       event->type == EVENT_INSTRUMENTATION || event->type == EVENT_UNTRACED ||
	       event->type == EVENT_TRANSACTION_FAILED || event->type == EVENT_UNCOMMITTED;
}

static void write_untraced(struct writer *out, u64 count)
{
	write_text(out, "[path not traced");
	if (count) {
		write_text(out, " for ");
		write_decimal(out, count);
		write_text(out, count == 1 ? " instruction" : " instructions");
	}
	write_text(out, "]\n");
}

void write_remark(struct output *output, const struct event *event)
{
	struct writer *out = &output->writer;

	if (is_hold(output, event)) {
		write_format(out, "[held for %s]\n", time_text(mark_of(output, event)->duration));
	} else if (event->type == EVENT_MARK) {
		const struct history_entry *mark = mark_of(output, event);

		write_format(out, "[mark %lld %lld: %s]\n", mark->values[0], mark->values[1],
			     escape(mark->name, ""));
	} else if (event->type == EVENT_UNIT) {
		const char *name = unit_event_name(output, event);

		write_text(out, "[event ");
		write_decimal(out, event->value);
		if (name) {
			write_text(out, ": ");
			write_text(out, name);
		}
		write_text(out, "]\n");
	} else if (event->type == EVENT_INSTRUMENTATION) {
		write_text(out, "[instrumentation 0x");
		write_hex(out, event->value);
		write_text(out, "]\n");
	} else if (event->type == EVENT_UNTRACED) {
		write_untraced(out, event->value);
	} else if (event->type == EVENT_TRANSACTION_FAILED) {
		write_text(out, "[transaction failed]\n");
	} else if (event->type == EVENT_UNCOMMITTED) {
		write_text(out, "[speculation not resolved]\n");
	} else {
		write_text(out, "[trace lost]\n");
	}
}

void listing_end(const struct listing *listing)
{
	if (!listing->skips_sources)
		write_headings_up_to(listing->output, NULL);
}
