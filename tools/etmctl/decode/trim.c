// SPDX-License-Identifier: GPL-2.0
/* Hardware traces every thread on a CPU, and whole blocks. This keeps only what was asked for. */
#include "emitter.h"
#include "stages.h"

enum window { UNKNOWN, OPEN, CLOSED };

struct trimmer {
	struct consumer consumer;
	struct consumer *next;
	const struct decode_job *job;
	struct census *census;
	enum window window;
	bool is_wanted;
	/* The thread is wanted, and there are no points to cut at. */
	bool passes_ranges;
	/* A gap comes before the context of the thread that it belongs to. */
	bool owes_gap;
};

static int pass_range(struct trimmer *trimmer, const struct event *range)
{
	trimmer->census->count[EVENT_RANGE]++;
	trimmer->census->instructions += range->value;
	return trimmer->next->take(trimmer->next, range);
}

static int pass_tally(struct trimmer *trimmer, const struct event *tally)
{
	trimmer->census->count[EVENT_RANGE] += tally->value;
	trimmer->census->instructions += (tally->end - tally->start) / INSTRUCTION_SIZE *
					 tally->value;
	return trimmer->next->take(trimmer->next, tally);
}

static int pass_other(struct trimmer *trimmer, const struct event *event)
{
	struct census *census = trimmer->census;

	if (!census->count[event->type]++ && event->type == EVENT_NO_CODE)
		census->first_without_code = event->start;
	return trimmer->next->take(trimmer->next, event);
}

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
	return pass_range(trimmer, &part);
}

static int trim_range(struct trimmer *trimmer, const struct event *range)
{
	const struct trace_source *source = trimmer->census->source;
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

static bool is_wanted(const struct decode_job *job, const struct context *context)
{
	return !job->threads.count || !context->has_thread ||
	       numbers_have(&job->threads, context->thread);
}

static void choose(struct trimmer *trimmer, const struct context *context)
{
	const struct trace_source *source = trimmer->census->source;

	trimmer->is_wanted = is_wanted(trimmer->job, context);
	trimmer->passes_ranges = trimmer->is_wanted && !source->starts.count &&
				 !source->stops.count;
}

static int take_context(struct trimmer *trimmer, const struct event *event)
{
	const struct capture *capture = trimmer->job->capture;
	struct event gap = { EVENT_GAP, .time = event->time, .context = event->context };
	bool owes_gap = trimmer->owes_gap;

	trimmer->owes_gap = false;
	choose(trimmer, &event->context);
	if (!trimmer->is_wanted)
		return 0;
	if (context_needs_time(capture, &event->context) &&
	    !source_can_tell_time(capture, trimmer->census->source))
		trimmer->census->guessed_code = true;
	return (owes_gap ? pass_other(trimmer, &gap) : 0) ?: pass_other(trimmer, event);
}

static ATTRIBUTE(noinline) int take_other(struct trimmer *trimmer, const struct event *event)
{
	bool is_loss = event->type == EVENT_OVERFLOW || event->type == EVENT_BAD_PACKET;
	const struct decode_job *job = trimmer->job;

	/* A start point may have gone by unseen. */
	if ((is_loss || event->type == EVENT_GAP || event->type == EVENT_NO_CODE) &&
	    trimmer->window == CLOSED)
		trimmer->window = UNKNOWN;

	switch (event->type) {
	case EVENT_RANGE:
		return trimmer->is_wanted ? trim_range(trimmer, event) : 0;
	case EVENT_TALLY:
		return trimmer->is_wanted ? pass_tally(trimmer, event) : 0;
	case EVENT_CONTEXT:
		return take_context(trimmer, event);
	case EVENT_MARK:
		return !job->filters_marks || is_wanted(job, &event->context) ?
			       pass_other(trimmer, event) :
			       0;
	case EVENT_GAP:
		trimmer->owes_gap = !trimmer->is_wanted;
		break;
	default:
		break;
	}
	/* A unit's event can come before the context of the block that it belongs to. */
	return trimmer->is_wanted || is_loss || event->type == EVENT_UNIT ?
		       pass_other(trimmer, event) :
		       0;
}

static int take(struct consumer *self, const struct event *event)
{
	struct trimmer *trimmer = (struct trimmer *)self;

	if (event->type == EVENT_RANGE && trimmer->passes_ranges)
		return pass_range(trimmer, event);
	return take_other(trimmer, event);
}

struct consumer *trim_events(const struct decode_job *job, struct census *census,
			     struct consumer *next)
{
	struct trimmer *trimmer = alloc(sizeof(*trimmer));

	*trimmer = (struct trimmer){ { take }, next, job, census, UNKNOWN };
	choose(trimmer, &(struct context){});
	return &trimmer->consumer;
}
