// SPDX-License-Identifier: GPL-2.0
/* Hardware traces every thread on a CPU, and whole blocks. This keeps only what was asked for. */
#include "emitter.h"
#include "stages.h"

enum window { UNKNOWN, OPEN, CLOSED };

struct trimmer {
	struct consumer consumer;
	struct consumer *next;
	const struct decode_job *job;
	struct source_stats *stats;
	enum window window;
	bool is_wanted;
	/* The thread is wanted, no gap is held, and there are no points to cut at. */
	bool passes_ranges;
	/* A gap comes before the context of the thread that it belongs to. */
	bool owes_gap;
	/* One after a wanted thread may be only another's trace beginning, so it waits for more. */
	bool holds_gap;
	struct event gap;
	struct context context;
};

static void update_passing(struct trimmer *trimmer)
{
	const struct trace_source *source = trimmer->stats->source;

	trimmer->passes_ranges = trimmer->is_wanted && !trimmer->holds_gap &&
				 !source->starts.count && !source->stops.count;
}

static int release_gap(struct trimmer *trimmer)
{
	if (!trimmer->holds_gap)
		return 0;
	trimmer->holds_gap = false;
	update_passing(trimmer);
	trimmer->stats->count[EVENT_GAP]++;
	return trimmer->next->take(trimmer->next, &trimmer->gap);
}

static int hold_gap(struct trimmer *trimmer, const struct event *gap)
{
	int ret = release_gap(trimmer);

	trimmer->gap = *gap;
	trimmer->holds_gap = true;
	update_passing(trimmer);
	return ret;
}

static int pass_range(struct trimmer *trimmer, const struct event *range)
{
	trimmer->stats->count[EVENT_RANGE]++;
	trimmer->stats->instructions += range->value;
	return trimmer->next->take(trimmer->next, range);
}

static int pass_ranges(struct trimmer *trimmer, const struct event *ranges)
{
	trimmer->stats->count[EVENT_RANGE] += ranges->from;
	trimmer->stats->instructions += ranges->end;
	return release_gap(trimmer) ?: trimmer->next->take(trimmer->next, ranges);
}

static int pass_tally(struct trimmer *trimmer, const struct event *tally)
{
	trimmer->stats->count[EVENT_RANGE] += tally->value;
	trimmer->stats->instructions += (tally->end - tally->start) / INSTRUCTION_SIZE *
					tally->value;
	return trimmer->next->take(trimmer->next, tally);
}

static int pass_other(struct trimmer *trimmer, const struct event *event)
{
	struct source_stats *stats = trimmer->stats;

	if (event->type == EVENT_NO_CODE && missing_file_at(event->context.space, event->start))
		stats->in_named_files++;
	else if (event->type == EVENT_NO_CODE &&
		 stats->count[EVENT_NO_CODE] == stats->in_named_files)
		stats->first_without_code = event->start;
	stats->has_unknown_thread |= event->type == EVENT_NO_CODE && !event->context.task &&
				     !event->context.level;
	stats->count[event->type]++;
	return release_gap(trimmer) ?: trimmer->next->take(trimmer->next, event);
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
	part.value = count_instructions(range->context.space, instruction_set_of(&range->context),
					start, end);
	if (end != range->end)
		part.ending = FALLS_THROUGH;
	return pass_range(trimmer, &part);
}

static int trim_range(struct trimmer *trimmer, const struct event *range)
{
	const struct trace_source *source = trimmer->stats->source;
	int ret = 0;

	for (u64 at = range->start; at < range->end && !ret;) {
		u64 start = first_point(&source->starts, at, range->end);
		u64 stop = first_point(&source->stops, at, range->end);
		u64 size = instruction_size_at(range->context.space,
					       instruction_set_of(&range->context), stop);
		u64 end = min_t(u64, stop + size, range->end);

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

static bool is_meant(const struct decode_job *job, const struct thread *thread)
{
	return job->pid ? thread->process->pid == job->pid : !thread->is_unrelated;
}

bool job_shares_id(const struct decode_job *job, u32 tid)
{
	const struct thread *latest = history_thread(&job->capture->history, tid, 0);

	for (const struct thread *thread = latest; thread; thread = thread->previous)
		if (is_meant(job, thread) != is_meant(job, latest))
			return true;
	return false;
}

bool job_wants(const struct decode_job *job, const struct context *context)
{
	if (!job->threads.count || !context->has_thread)
		return true;
	if (!numbers_have(&job->threads, context->thread))
		return false;
	if (!context->task || !job_shares_id(job, context->thread))
		return true;
	return is_meant(job, context->task) && source_can_tell_time(job->capture, context->source);
}

static void choose(struct trimmer *trimmer, const struct context *context)
{
	trimmer->is_wanted = job_wants(trimmer->job, context);
	update_passing(trimmer);
}

/* Only the kernel's trace shows the moment. In user code's, it is somewhere in a gap. */
static int pass_switch(struct trimmer *trimmer, const struct event *event)
{
	struct event out = {
		.type = EVENT_SWITCHED_OUT,
		.time = event->time,
		.context = trimmer->context,
	};

	trimmer->context = event->context;
	if (!trimmer->is_wanted || !out.context.level || !out.context.has_thread ||
	    out.context.thread == event->context.thread)
		return 0;
	return pass_other(trimmer, &out);
}

static int take_context(struct trimmer *trimmer, const struct event *event)
{
	struct event gap = { .type = EVENT_GAP, .time = event->time, .context = event->context };
	bool owes_gap = trimmer->owes_gap;

	if (trimmer->job->wants_switches && pass_switch(trimmer, event))
		return FAILED;
	trimmer->owes_gap = false;
	choose(trimmer, &event->context);
	trimmer->stats->has_other_threads |= !trimmer->is_wanted;
	if (!trimmer->is_wanted)
		return 0;
	trimmer->stats->guessed_code |= event->context.is_guessed;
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
		return trimmer->is_wanted ? release_gap(trimmer) ?: trim_range(trimmer, event) : 0;
	case EVENT_RANGES:
		return trimmer->is_wanted ? pass_ranges(trimmer, event) : 0;
	case EVENT_TALLY:
		return trimmer->is_wanted ? pass_tally(trimmer, event) : 0;
	case EVENT_CONTEXT:
		return take_context(trimmer, event);
	case EVENT_MARK:
		return !job->filters_marks || job_wants(job, &event->context) ?
			       pass_other(trimmer, event) :
			       0;
	case EVENT_GAP:
		trimmer->owes_gap = !trimmer->is_wanted;
		if (trimmer->is_wanted && job->threads.count)
			return hold_gap(trimmer, event);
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

struct consumer *trim_events(const struct decode_job *job, struct source_stats *stats,
			     struct consumer *next)
{
	struct trimmer *trimmer = alloc(sizeof(*trimmer));

	*trimmer = (struct trimmer){
		.consumer = { .take = take },
		.next = next,
		.job = job,
		.stats = stats,
		.window = UNKNOWN,
	};
	choose(trimmer, &(struct context){});
	return &trimmer->consumer;
}
