// SPDX-License-Identifier: GPL-2.0
/*
 * Holds events back until the next timestamp, and shares the time since the last one
 * among their instructions. Where the trace broke off or the processor slept, nothing
 * is shared: what came after the last such break gets the later time, and the rest the
 * earlier one.
 *
 * A unit also gives a timestamp when it is switched off, which may be long after its
 * filters closed. So a timestamp counts only once what follows shows that it is not that.
 */
#include "decode/lookahead.h"
#include "stages.h"
#include "waits.h"

struct timing {
	struct consumer consumer;
	struct consumer *next;
	const struct capture *capture;
	const struct trace_source *source;
	struct queue held;
	/* Joined ranges count singly, so that how they were joined changes no time. */
	size_t nr_held;
	size_t max_held;
	/* Of the last event passed on. */
	u64 time;
	/* Of the held events: their instructions, and how many came before the last break. */
	u64 instructions;
	size_t before_break;
	bool has_break;
	bool has_had_timestamp;
	/* Whether the last thing that ran is one that asks for a timestamp by itself. */
	bool expects_timestamp;
	/* A timestamp that is in doubt, as 1 more than its place among the held events; or 0. */
	size_t undecided;
	struct lookahead *lookahead;
	/* The next mark of this source's, in the history, and the time from which it is due. */
	size_t mark;
	u64 mark_due;
	struct waits waits;
};

/* A mark made on a CPU that was not traced goes with the first source. */
static const struct trace_source *source_of(const struct capture *capture,
					    const struct history_entry *mark)
{
	list_for_each(source, &capture->sources)
		if (source->has_cpu && source->cpu == mark->cpu)
			return source;
	return capture->sources.at;
}

static bool is_for(const struct timing *timing, const struct history_entry *mark)
{
	const struct trace_source *source = timing->source;

	return (!source->part.end || mark->time <= source->part.until) &&
	       source_of(timing->capture, mark) == source;
}

static void find_mark(struct timing *timing)
{
	const struct capture *capture = timing->capture;
	const struct history *history = &capture->history;

	while (timing->mark < history->marks.count &&
	       !is_for(timing, history->marks.at[timing->mark]))
		timing->mark++;
	timing->mark_due = timing->mark < history->marks.count && capture->clock.rate ?
				   history->marks.at[timing->mark]->time :
				   ~0ULL;
}

static int pass_mark(struct timing *timing)
{
	const struct capture *capture = timing->capture;
	const struct history_entry *mark = capture->history.marks.at[timing->mark];
	struct event event = {
		.type = EVENT_MARK,
		.value = timing->mark++,
		.context = { .source = timing->source,
			     .space = capture_space(capture, mark->tid, mark->time),
			     .task = history_thread(&capture->history, mark->tid, mark->time),
			     .thread = mark->tid,
			     .has_thread = true,
			     .is_a64 = true },
	};

	if (capture->clock.rate)
		timing->time = max_t(u64, timing->time, mark->time);
	event.time = timing->time;
	find_mark(timing);
	return timing->next->take(timing->next, &event);
}

static int pass(struct timing *timing, struct event *event, u64 time)
{
	while (timing->mark_due < time)
		if (pass_mark(timing))
			return FAILED;
	event->time = timing->time = max_t(u64, timing->time, time);
	return timing->next->take(timing->next, event);
}

/* How time is shared among the events that are released together. */
struct pace {
	u64 start;
	u64 end;
	/* For each instruction. */
	double step;
	/* The instructions that have had their time. */
	u64 done;
};

static inline u64 take_time(struct pace *pace, u64 instructions)
{
	u64 time = min_t(u64, pace->start + (s64)(pace->step * (double)(s64)pace->done), pace->end);

	pace->done += instructions;
	return time;
}

static int pass_range(struct timing *timing, const struct event *ranges, struct range range,
		      struct pace *pace)
{
	struct event one = *ranges;

	range.time = take_time(pace, range.instructions);
	one.ending = range.ending;
	one.ranges = &range;
	one.value = 1;
	one.end = range.instructions;
	one.from = range.joined;
	return pass(timing, &one, range.time);
}

/* A mark must not seem to follow a call or return that came after it. */
static int pass_among_marks(struct timing *timing, const struct event *event, struct pace *pace)
{
	int ret = 0;

	for_each_range(range, event) {
		struct range last = range->last && range->joined > 1 ? range_split(range) :
								       (struct range){};

		ret = ret ?: pass_range(timing, event, *range, pace);
		if (last.joined)
			ret = ret ?: pass_range(timing, event, last, pace);
	}
	return ret;
}

static int pass_ranges(struct timing *timing, struct event *event, struct pace *pace)
{
	struct range *range = event->ranges, *end = range + event->value;
	struct pace own = *pace;

	if (timing->mark_due < pace->end)
		return pass_among_marks(timing, event, pace);
	for (; range < end; range++)
		range->time = take_time(&own, range->instructions);
	pace->done = own.done;
	event->time = event->ranges->time;
	timing->time = end[-1].time;
	return timing->next->take(timing->next, event);
}

/* Passes on the first @count held events, which ended at @end. */
static int release(struct timing *timing, size_t count, u64 end)
{
	struct pace pace = { .start = timing->time, .end = max_t(u64, end, timing->time) };
	size_t first_late = timing->has_break ? timing->before_break : count;
	int ret = 0;

	if (!timing->has_break && timing->instructions)
		pace.step = (double)min_t(u64, pace.end - pace.start, BIT(62)) /
			    (double)timing->instructions;

	for (size_t i = 0; i < count && !ret; i++) {
		struct event *event = &timing->held.at[i];

		if (i == first_late)
			pace.start = pace.end;
		if (event->type == EVENT_RANGES)
			ret = pass_ranges(timing, event, &pace);
		else
			ret = pass(timing, event,
				   take_time(&pace, event->type == EVENT_RANGE ? event->value : 0));
	}
	queue_remove(&timing->held, count);
	timing->nr_held = timing->held.count;
	timing->instructions = 0;
	timing->has_break = false;
	return ret;
}

/* Before the first timestamp there is no earlier time to give. */
static void note_break(struct timing *timing)
{
	if (timing->has_had_timestamp)
		timing->before_break = timing->held.count;
	timing->has_break = true;
}

/* Passes on the held events up to and with the timestamp at @place. */
static int release_stamped(struct timing *timing, size_t place, bool counts)
{
	const struct clock *clock = &timing->capture->clock;
	u64 value = timing->held.at[place].value;
	u64 time = clock->rate ? clock_time(clock, value) : value;
	int ret = release(timing, place,
			  counts || !timing->has_had_timestamp ? time : timing->time);

	timing->has_had_timestamp = true;
	timing->undecided = 0;
	timing->time = max_t(u64, timing->time, time);
	return ret ?: release(timing, 1, time);
}

/* A PTM or an ETMv3 gives a window's first timestamp after its first block, not before. */
static bool follows_first_block(const struct timing *timing, const struct event *stamp)
{
	size_t blocks = 0;

	if (!timing->has_break)
		return false;
	for (const struct event *held = timing->held.at + timing->before_break; held < stamp;
	     held++)
		blocks += held->type == EVENT_RANGES ? held->from : held->type == EVENT_RANGE;
	return blocks == 1;
}

/* Only a window's own timestamps are worth reading the packets again for. */
static bool counts_before_gap(struct timing *timing, const struct event *stamp)
{
	const struct trace_source *source = timing->source;

	if (!family_of(source)->has_etm4_packets)
		return follows_first_block(timing, stamp);
	if (!(timing->has_break || source->stops.count))
		return false;
	/* A request that has waited may also be answered after a unit's event. */
	if (stamp > timing->held.at && stamp[-1].type == EVENT_UNIT)
		return false;
	return !etm4_lookahead_finds_sync_beside(timing->lookahead, stamp->value);
}

/* Settles the doubt, if what comes next can. */
static ATTRIBUTE(noinline) int decide_timestamp(struct timing *timing, enum event_type next)
{
	size_t place = timing->undecided - 1;

	switch (next) {
	case EVENT_CONTEXT:
	case EVENT_CYCLES:
	case EVENT_UNIT:
		return 0;
	case EVENT_GAP:
		return release_stamped(timing, place,
				       counts_before_gap(timing, &timing->held.at[place]));
	case EVENT_OVERFLOW:
	case EVENT_BAD_PACKET:
		return release_stamped(timing, place, false);
	default:
		return release_stamped(timing, place, true);
	}
}

static int release_all(struct timing *timing)
{
	int ret = timing->undecided ? release_stamped(timing, timing->undecided - 1, false) : 0;

	return ret ?: release(timing, timing->held.count, timing->time);
}

static ATTRIBUTE(noinline) int take_other(struct timing *timing, const struct event *event)
{
	bool is_expected = timing->expects_timestamp;

	if (event->type == EVENT_GAP || event->type == EVENT_OVERFLOW ||
	    event->type == EVENT_BAD_PACKET || event->type == EVENT_NO_CODE) {
		note_break(timing);
		timing->expects_timestamp = false;
	}
	if (queue_add(&timing->held, event))
		return FAILED;
	timing->expects_timestamp |= event->type == EVENT_EXCEPTION;
	if (event->type != EVENT_TIMESTAMP)
		return 0;

	timing->expects_timestamp = false;
	timing->undecided = timing->held.count;
	return is_expected ? release_stamped(timing, timing->undecided - 1, true) : 0;
}

/* No timestamp has come for as long as there is room to wait. */
static ATTRIBUTE(noinline) int give_up_waiting(struct timing *timing)
{
	size_t excess = timing->nr_held % timing->max_held;
	int ret = release_all(timing);

	timing->nr_held = excess;
	timing->before_break = 0;
	timing->has_break = true;
	return ret;
}

static int hold_ranges(struct timing *timing, const struct event *event)
{
	timing->nr_held += event->from;
	timing->instructions += event->end;
	timing->expects_timestamp = event->ending == RETURNS_FROM_EXCEPTION;
	return queue_add_ranges(&timing->held, event);
}

static ATTRIBUTE(noinline) int take_ranges(struct timing *timing, const struct event *event)
{
	struct event rest = *event;

	while (rest.value) {
		bool fits = timing->nr_held + rest.from < timing->max_held;
		struct event part = ranges_take(&rest, fits ? rest.value : 1);

		if (hold_ranges(timing, &part) ||
		    (timing->nr_held >= timing->max_held && give_up_waiting(timing)))
			return FAILED;
	}
	return 0;
}

static int take(struct consumer *self, const struct event *event)
{
	struct timing *timing = (struct timing *)self;

	if (timing->undecided && decide_timestamp(timing, event->type))
		return FAILED;
	if (event->type == EVENT_RANGES)
		return take_ranges(timing, event);

	timing->nr_held++;
	if (event->type == EVENT_RANGE) {
		if (queue_add(&timing->held, event))
			return FAILED;
		timing->instructions += event->value;
		timing->expects_timestamp = event->ending == RETURNS_FROM_EXCEPTION;
		if (range_has_wait(&timing->waits, event))
			note_break(timing);
	} else if (take_other(timing, event)) {
		return FAILED;
	}
	return timing->nr_held < timing->max_held ? 0 : give_up_waiting(timing);
}

struct timing *timing_open(const struct capture *capture, const struct trace_source *source,
			   size_t max_held, struct consumer *next)
{
	struct timing *timing = alloc(sizeof(*timing));

	*timing = (struct timing){
		.consumer = { .take = take },
		.next = next,
		.capture = capture,
		.source = source,
		.max_held = max_held,
		.has_break = true,
	};
	if (capture->clock.rate && source_has_times(source))
		timing->time = capture->clock.start;
	timing->lookahead = etm4_lookahead_create(source);
	find_mark(timing);
	return timing;
}

struct consumer *timing_consumer(struct timing *timing)
{
	return source_has_times(timing->source) ? &timing->consumer : timing->next;
}

int timing_flush(struct timing *timing)
{
	int ret = release_all(timing);

	while (!ret && timing->mark < timing->capture->history.marks.count)
		ret = pass_mark(timing);
	return ret;
}

void timing_close(struct timing *timing)
{
	queue_free(&timing->held);
}
