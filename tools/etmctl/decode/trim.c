// SPDX-License-Identifier: GPL-2.0
/* Hardware traces every thread on a CPU, and whole blocks. This keeps only what was asked for. */
#include "event.h"

enum window { UNKNOWN, OPEN, CLOSED };

struct trimmer {
	struct consumer consumer;
	struct consumer *next;
	const struct trace_source *source;
	const struct numbers *threads;
	enum window window;
};

/* The lowest of @points in [@start, @end), or else @end. */
static u64 first_point(const struct numbers *points, u64 start, u64 end)
{
	list_for_each(point, points)
		if (*point >= start && *point < end)
			end = *point;
	return end;
}

static int pass_part(struct trimmer *trimmer, const struct event *range, u64 start, u64 end)
{
	struct event part = *range;

	part.start = start;
	part.end = end;
	part.value = (end - start) / INSTRUCTION_SIZE;
	if (end != range->end)
		part.ending = FALLS_THROUGH;
	return trimmer->next->take(trimmer->next, &part);
}

static int trim_range(struct trimmer *trimmer, const struct event *range)
{
	const struct trace_source *source = trimmer->source;
	int ret = 0;

	for (u64 at = range->start; at < range->end && !ret;) {
		u64 start = first_point(&source->starts, at, range->end);
		u64 stop = first_point(&source->stops, at, range->end);
		u64 end = min_t(u64, stop + INSTRUCTION_SIZE, range->end);

		/* A block with no start point in it was traced because the window was open. */
		if (trimmer->window == UNKNOWN)
			trimmer->window = start < stop ? CLOSED : OPEN;
		if (trimmer->window == CLOSED) {
			if (start < range->end)
				trimmer->window = OPEN;
			at = start;
			continue;
		}

		ret = pass_part(trimmer, range, at, end);
		if (stop < range->end)
			trimmer->window = CLOSED;
		at = end;
	}
	return ret;
}

static int take(struct consumer *self, const struct event *event)
{
	struct trimmer *trimmer = (struct trimmer *)self;
	const struct trace_source *source = trimmer->source;
	bool is_loss = event->type == EVENT_OVERFLOW || event->type == EVENT_BAD_PACKET;

	/* A start point may have gone by unseen. */
	if ((is_loss || event->type == EVENT_GAP || event->type == EVENT_NO_CODE) &&
	    trimmer->window == CLOSED)
		trimmer->window = UNKNOWN;

	/* A mark can come before the context of the block that it belongs to. */
	if (!is_loss && event->type != EVENT_UNIT && trimmer->threads->count &&
	    event->context.has_thread && !numbers_have(trimmer->threads, event->context.thread))
		return 0;
	if (event->type == EVENT_RANGE && (source->starts.count || source->stops.count))
		return trim_range(trimmer, event);
	return trimmer->next->take(trimmer->next, event);
}

struct consumer *trim_events(const struct trace_source *source, const struct numbers *threads,
			     struct consumer *next)
{
	struct trimmer *trimmer = alloc(sizeof(*trimmer));

	*trimmer = (struct trimmer){ { take }, next, source, threads, UNKNOWN };
	return &trimmer->consumer;
}
