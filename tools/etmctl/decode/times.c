// SPDX-License-Identifier: GPL-2.0
/*
 * Holds events back until the next timestamp, and shares the time since the
 * last one among their instructions. If the trace broke off or the processor
 * slept in between, what came before gets the one and what came after the other.
 */
#include "emitter.h"
#include "stages.h"

#define NR_BUSY_RANGES 2048

/* One that is known to have no WFI or WFE in it. */
struct busy_range {
	u64 start;
	u64 end;
	const struct space *space;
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
	struct busy_range busy[NR_BUSY_RANGES];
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

static bool has_wait(struct timer *timer, const struct event *range)
{
	struct busy_range *busy = &timer->busy[range->start / INSTRUCTION_SIZE % NR_BUSY_RANGES];
	const struct space *space = range->context.space;
	struct bytes code;

	if (busy->start == range->start && busy->end == range->end && busy->space == space)
		return false;
	code = space_code_at(space, range->start);
	code.size = range->context.is_a64 ? min_t(u64, code.size, range->end - range->start) : 0;
	for (size_t at = 0; at + INSTRUCTION_SIZE <= code.size; at += INSTRUCTION_SIZE)
		if (a64_is_wait(code.data + at))
			return true;
	*busy = (struct busy_range){ range->start, range->end, space };
	return false;
}

static void note_break(struct timer *timer)
{
	if (!timer->has_break)
		timer->before_break = timer->held.count;
	timer->has_break = true;
}

static int take(struct consumer *self, const struct event *event)
{
	struct timer *timer = (struct timer *)self;
	const struct clock *clock = &timer->capture->clock;

	if (event->type == EVENT_TIMESTAMP) {
		u64 time = clock->rate ? clock_time(clock, event->value) : event->value;
		struct event stamp = *event;

		return release(timer, time) ?: pass(timer, &stamp, time);
	}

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
