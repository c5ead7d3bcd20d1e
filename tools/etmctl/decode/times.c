// SPDX-License-Identifier: GPL-2.0
/*
 * Holds events back until the next timestamp, and shares the time since the
 * last one among their instructions. If the trace broke off or the processor
 * slept in between, what came before gets the one and what came after the other.
 */
#include "emitter.h"
#include "stages.h"

#define ZONE_SIZE 1024
#define NR_ZONES  1024

/* Few have a WFI or WFE in them, so few ranges need be searched for one. */
struct zone {
	u64 start;
	const struct space *space;
	bool may_wait;
};

struct timer {
	struct consumer consumer;
	struct consumer *next;
	const struct capture *capture;
	const struct trace_source *source;
	struct queue held;
	size_t max_held;
	/* Of the last event passed on. */
	u64 time;
	/* Of the held events: their instructions, and how many came before the first break. */
	u64 instructions;
	size_t before_break;
	bool has_break;
	/* The next mark of this source's, in the history, and the time from which it is due. */
	size_t mark;
	u64 mark_due;
	struct zone zones[NR_ZONES];
};

/* A mark made on a CPU that was not traced goes with the first source. */
static const struct trace_source *source_of(const struct capture *capture, const struct deed *mark)
{
	list_for_each(source, &capture->sources)
		if (source->has_cpu && source->cpu == mark->cpu)
			return source;
	return capture->sources.at;
}

static void find_mark(struct timer *timer)
{
	const struct capture *capture = timer->capture;
	const struct history *history = &capture->history;

	while (timer->mark < history->marks.count &&
	       source_of(capture, history->marks.at[timer->mark]) != timer->source)
		timer->mark++;
	timer->mark_due = timer->mark < history->marks.count && capture->clock.rate ?
				  history->marks.at[timer->mark]->time :
				  ~0ULL;
}

static int pass_mark(struct timer *timer)
{
	const struct capture *capture = timer->capture;
	const struct deed *mark = capture->history.marks.at[timer->mark];
	struct event event = {
		EVENT_MARK,
		.value = timer->mark++,
		.context = { timer->source, capture_space(capture, mark->tid, mark->time),
			     history_thread(&capture->history, mark->tid, mark->time), mark->tid,
			     .has_thread = true, .is_a64 = true },
	};

	if (capture->clock.rate)
		timer->time = max_t(u64, timer->time, mark->time);
	event.time = timer->time;
	find_mark(timer);
	return timer->next->take(timer->next, &event);
}

static int pass(struct timer *timer, struct event *event, u64 time)
{
	while (timer->mark_due < time)
		if (pass_mark(timer))
			return FAILED;
	event->time = timer->time = max_t(u64, timer->time, time);
	return timer->next->take(timer->next, event);
}

/* Passes on what is held, which ended at @end. */
static int release(struct timer *timer, u64 end)
{
	u64 start = timer->time, done = 0;
	double pace = 0;
	int ret = 0;

	if (!timer->has_break && timer->instructions && end > start)
		pace = (double)min_t(u64, end - start, BIT(62)) / (double)timer->instructions;
	for (size_t i = 0; i < timer->held.count && !ret; i++) {
		struct event *event = &timer->held.at[i];
		u64 time = min_t(u64, start + (s64)(pace * (double)(s64)done), end);

		ret = pass(timer, event, timer->has_break && i >= timer->before_break ? end : time);
		if (event->type == EVENT_RANGE)
			done += event->value;
	}
	timer->held.count = 0;
	timer->instructions = 0;
	timer->has_break = false;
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

static ATTRIBUTE(noinline) bool search_for_wait(struct zone *zone, const struct event *range)
{
	const struct space *space = range->context.space;
	u64 start = range->start - range->start % ZONE_SIZE;

	if (zone->start != start || zone->space != space) {
		struct bytes code = space_code_at(space, start);

		*zone = (struct zone){ start, space,
				       code.size < ZONE_SIZE || code_has_wait(code, ZONE_SIZE) };
	}
	return range->context.is_a64 &&
	       code_has_wait(space_code_at(space, range->start), range->end - range->start);
}

static bool has_wait(struct timer *timer, const struct event *range)
{
	struct zone *zone = &timer->zones[range->start / ZONE_SIZE % NR_ZONES];
	bool is_inside = ((range->start ^ zone->start) | ((range->end - 1) ^ zone->start)) <
			 ZONE_SIZE;

	if (is_inside && zone->space == range->context.space && !zone->may_wait)
		return false;
	return search_for_wait(zone, range);
}

static void note_break(struct timer *timer)
{
	if (!timer->has_break)
		timer->before_break = timer->held.count;
	timer->has_break = true;
}

static ATTRIBUTE(noinline) int take_timestamp(struct timer *timer, const struct event *event)
{
	const struct clock *clock = &timer->capture->clock;
	u64 time = clock->rate ? clock_time(clock, event->value) : event->value;
	struct event stamp = *event;

	return release(timer, time) ?: pass(timer, &stamp, time);
}

static int take(struct consumer *self, const struct event *event)
{
	struct timer *timer = (struct timer *)self;

	if (event->type == EVENT_TIMESTAMP)
		return take_timestamp(timer, event);

	if (event->type == EVENT_GAP || event->type == EVENT_OVERFLOW ||
	    event->type == EVENT_BAD_PACKET)
		note_break(timer);
	queue_add(&timer->held, event);
	if (event->type == EVENT_RANGE) {
		timer->instructions += event->value;
		if (!timer->has_break && has_wait(timer, event))
			note_break(timer);
	}
	if (timer->held.count < timer->max_held)
		return 0;

	if (release(timer, timer->time))
		return FAILED;
	note_break(timer);
	return 0;
}

struct timer *timer_open(const struct capture *capture, const struct trace_source *source,
			 size_t max_held, struct consumer *next)
{
	struct timer *timer = alloc(sizeof(*timer));

	*timer = (struct timer){ { take },	   next, capture, source, .max_held = max_held,
				 .has_break = true };
	if (capture->clock.rate && source_has_times(source))
		timer->time = capture->clock.start;
	find_mark(timer);
	return timer;
}

struct consumer *timer_consumer(struct timer *timer)
{
	return source_has_times(timer->source) ? &timer->consumer : timer->next;
}

int timer_flush(struct timer *timer)
{
	int ret = release(timer, timer->time);

	while (!ret && timer->mark < timer->capture->history.marks.count)
		ret = pass_mark(timer);
	return ret;
}

void timer_close(struct timer *timer)
{
	queue_free(&timer->held);
}
