// SPDX-License-Identifier: GPL-2.0
#include "event.h"

struct counter {
	struct consumer consumer;
	struct consumer *next;
	struct census *census;
};

static int take(struct consumer *self, const struct event *event)
{
	const struct counter *counter = (struct counter *)self;
	struct census *census = counter->census;

	if (!census->count[event->type]++ && event->type == EVENT_NO_CODE)
		census->first_without_code = event->start;
	if (event->type == EVENT_RANGE)
		census->instructions += event->value;
	return counter->next->take(counter->next, event);
}

int decode(struct decode_job *job, struct consumer *consumer)
{
	list_for_each(census, &job->sources) {
		struct counter counter = { { take }, consumer, census };

		if (decode_source(census->source, job->capture,
				  trim_events(census->source, &job->threads, &counter.consumer)))
			return FAILED;
	}
	return 0;
}

struct strings decode_losses(const struct decode_job *job)
{
	struct strings losses = {};

	list_for_each(census, &job->sources) {
		const struct trace_source *source = census->source;
		const char *title = source_title(source);
		const u64 *count = census->count;

		if (buffer_has_wrapped(source->buffer))
			list_append(&losses,
				    format("%s: the buffer wrapped, so the beginning is lost",
					   title));
		if (source->power_losses)
			list_append(
				&losses,
				format("%s: trace was lost in %llu power-downs that came without notice",
				       title, source->power_losses));
		if (count[EVENT_OVERFLOW])
			list_append(
				&losses,
				format("%s: trace was lost in %llu overflows; add a filter, or --stall",
				       title, count[EVENT_OVERFLOW]));
		if (count[EVENT_BAD_PACKET])
			list_append(&losses, format("%s: trace was skipped after %llu bad packets",
						    title, count[EVENT_BAD_PACKET]));
		if (count[EVENT_NO_CODE])
			list_append(
				&losses,
				format("%s: no code for %llu addresses, the first being 0x%llx; --image can supply it",
				       title, count[EVENT_NO_CODE], census->first_without_code));
	}
	return losses;
}
