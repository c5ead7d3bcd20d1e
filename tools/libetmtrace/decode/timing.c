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
#include "decode/etm4/lookahead.h"
#include "stages.h"

#define CODE_PAGE_SIZE 1024
#define NR_CODE_PAGES  1024

/* Few have a WFI or WFE in them, so few ranges need be searched for one. */
struct code_page {
	u64 start;
	const struct space *space;
	bool may_wait;
};

struct timing {
	struct consumer consumer;
	struct consumer *next;
	const struct capture *capture;
	const struct trace_source *source;
	struct queue held;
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
	struct code_page pages[NR_CODE_PAGES];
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

static void find_mark(struct timing *timing)
{
	const struct capture *capture = timing->capture;
	const struct history *history = &capture->history;

	while (timing->mark < history->marks.count &&
	       source_of(capture, history->marks.at[timing->mark]) != timing->source)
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

/* Passes on the first @count held events, which ended at @end. */
static int release(struct timing *timing, size_t count, u64 end)
{
	struct queue *held = &timing->held;
	u64 start = timing->time, done = 0;
	double pace = 0;
	int ret = 0;

	if (!timing->has_break && timing->instructions && end > start)
		pace = (double)min_t(u64, end - start, BIT(62)) / (double)timing->instructions;

	for (size_t i = 0; i < count && !ret; i++) {
		struct event *event = &held->at[i];
		u64 time = min_t(u64, start + (s64)(pace * (double)(s64)done), end);

		ret = pass(timing, event,
			   timing->has_break && i >= timing->before_break ? end : time);
		if (event->type == EVENT_RANGE)
			done += event->value;
	}
	held->count -= count;
	if (held->count)
		memmove(held->at, held->at + count, held->count * sizeof(*held->at));
	timing->instructions = 0;
	timing->has_break = false;
	return ret;
}

static bool code_has_wait(struct bytes code, u64 size)
{
	for (size_t at = 0; at + INSTRUCTION_SIZE <= min_t(u64, code.size, size);
	     at += INSTRUCTION_SIZE)
		if (a64_is_wait(code.data + at))
			return true;
	return false;
}

static ATTRIBUTE(noinline) bool search_for_wait(struct code_page *page, const struct event *range)
{
	const struct space *space = range->context.space;
	u64 start = range->start - range->start % CODE_PAGE_SIZE;

	if (page->start != start || page->space != space) {
		struct bytes code = space_code_at(space, start);

		*page = (struct code_page){
			.start = start,
			.space = space,
			.may_wait = code.size < CODE_PAGE_SIZE ||
				    code_has_wait(code, CODE_PAGE_SIZE),
		};
	}
	return range->context.is_a64 &&
	       code_has_wait(space_code_at(space, range->start), range->end - range->start);
}

static bool has_wait(struct timing *timing, const struct event *range)
{
	struct code_page *page = &timing->pages[range->start / CODE_PAGE_SIZE % NR_CODE_PAGES];
	bool is_inside = ((range->start ^ page->start) | ((range->end - 1) ^ page->start)) <
			 CODE_PAGE_SIZE;

	if (is_inside && page->space == range->context.space && !page->may_wait)
		return false;
	return search_for_wait(page, range);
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

/* Only a window's own timestamps are worth reading the packets again for. */
static bool counts_before_gap(struct timing *timing, const struct event *stamp)
{
	const struct trace_source *source = timing->source;

	if (!family_of(source)->has_etm4_packets || !(timing->has_break || source->stops.count))
		return false;
	/* A request that has waited may also be answered after a unit's event. */
	if (stamp > timing->held.at && stamp[-1].type == EVENT_UNIT)
		return false;
	return !lookahead_finds_sync_beside(timing->lookahead, stamp->value);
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

static int take(struct consumer *self, const struct event *event)
{
	struct timing *timing = (struct timing *)self;

	if (timing->undecided && decide_timestamp(timing, event->type))
		return FAILED;

	if (event->type == EVENT_RANGE) {
		if (queue_add(&timing->held, event))
			return FAILED;
		timing->instructions += event->value;
		timing->expects_timestamp = event->ending == RETURNS_FROM_EXCEPTION;
		if (has_wait(timing, event))
			note_break(timing);
	} else if (take_other(timing, event)) {
		return FAILED;
	}
	if (timing->held.count < timing->max_held)
		return 0;

	if (release_all(timing))
		return FAILED;
	timing->before_break = 0;
	timing->has_break = true;
	return 0;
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
	timing->lookahead = lookahead_create(source);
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
