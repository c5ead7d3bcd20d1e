// SPDX-License-Identifier: GPL-2.0
/* Two decodes: one times every call, and the next follows only the median and the slowest. */
#include <stdint.h>

#include "decode/freeze-event.h"
#include "latency.h"

/* Deeper calls count as their caller's. */
#define MAX_PART_DEPTH 32

static const char own_code[] = "[its own code]", in_kernel[] = "[kernel]",
		  in_interrupts[] = "[interrupts]", off_cpu[] = "[off the CPU]";

static u64 time_since(const struct outer_calls *calls, const struct stack *stack, u64 since)
{
	return capture_elapsed(calls->stacks.analysis->job->capture, since, stack->time);
}

static int take(struct consumer *self, const struct event *event)
{
	stacks_follow((struct stacks *)self, event);
	return 0;
}

static void start_timing(struct outer_calls *calls, struct stack *stack, struct outer_call *call)
{
	call->began = stack->time;
}

/* Across a gap, it may have been several calls. One that follows its return does not matter. */
static void watch_for_gap(struct stacks *stacks, struct stack *stack, u64 since)
{
	struct outer_call *call = stack->data;

	if (call && stack->activity == NOT_KNOWN && stack->last_branch.ending != RETURNS)
		call->has_gap = true;
}

static void end_timing(struct outer_calls *calls, struct stack *stack, struct outer_call *call)
{
	if (call->number && !call->has_gap)
		list_append(&((struct latency *)calls)->timed,
			    (struct timed_call){ .number = call->number,
						 .time = time_since(calls, stack, call->began) });
}

static void start_explaining(struct outer_calls *calls, struct stack *stack,
			     struct outer_call *call)
{
	struct latency *latency = (struct latency *)calls;
	struct explained_call *explained = NULL;

	list_for_each(slow, &latency->slowest)
		if (slow->call.number == call->number)
			explained = slow;
	if (call->number == latency->median.call.number)
		explained = &latency->median;
	if (!explained)
		return;
	explained->began = stack->time;
	explained->thread = thread_of(&stack->context);
	call->data = &explained->whole;
}

static struct time_part *add_time(struct latency *latency, struct time_part *whole,
				  const char *name, u64 time)
{
	struct table_entry *entry = table_get(&latency->parts, whole, (uintptr_t)name);
	struct time_part *part = entry->item;

	if (!part) {
		part = entry->item = alloc(sizeof(*part));
		part->name = name;
		list_append(&whole->parts, part);
	}
	part->time += time;
	return part;
}

/* What the thread is doing in place of the call's own work; or NULL. */
static const char *diversion_of(const struct stack *stack, const struct outer_call *call)
{
	const char *name = NULL;

	if (stack->activity == OFF_CPU)
		return off_cpu;
	for (size_t i = call->floor; i < stack->depth; i++) {
		const struct frame *frame = &stack->frames[i];

		if (frame->kind != FRAME_EXCEPTION)
			continue;
		if (frame->number == EXCEPTION_IRQ || frame->number == EXCEPTION_FIQ)
			return in_interrupts;
		name = in_kernel;
	}
	return name;
}

/* A diversion is a part of the whole call, and its own parts are the callees that it happened in. */
static void explain(struct stacks *stacks, struct stack *stack, u64 since)
{
	struct latency *latency = (struct latency *)stacks;
	const struct outer_call *call = stack->data;
	struct time_part *part = call && call->is_running ? call->data : NULL;
	const char *diversion;
	size_t i, end;
	u64 time;

	if (!part)
		return;
	time = time_since(&latency->calls, stack, since);
	diversion = diversion_of(stack, call);
	part->time += time;
	if (diversion)
		part = add_time(latency, part, diversion, time);

	/* The function may have been reached by a tail call, and then is not the first. */
	for (i = call->floor; i < stack->depth; i++)
		if (latency->calls.is_the_function(&latency->calls, stack, &stack->frames[i]))
			break;
	i = i < stack->depth ? i + 1 : call->floor;
	end = min_t(size_t, stack->depth, i + MAX_PART_DEPTH);
	if (!diversion && i == end)
		add_time(latency, part, own_code, time);
	for (; i < end && stack->frames[i].kind != FRAME_EXCEPTION; i++)
		part = add_time(latency, part, stack->frames[i].function->name, time);
}

/* Of two that took as long, the earlier counts as the slower. */
static int by_time(const void *left, const void *right)
{
	const struct timed_call *a = left, *b = right;

	if (a->time != b->time)
		return a->time < b->time ? -1 : 1;
	return a->number > b->number ? -1 : 1;
}

static size_t rank_of(const struct latency *latency, unsigned int percent)
{
	return (latency->timed.count * (u64)percent + 99) / 100 - 1;
}

u64 latency_percentile(const struct latency *latency, unsigned int percent)
{
	return latency->timed.at[rank_of(latency, percent)].time;
}

const struct time_part *matching_part(const struct time_part *whole, const struct time_part *part)
{
	for (size_t i = 0; whole && i < whole->parts.count; i++)
		if (whole->parts.at[i]->name == part->name)
			return whole->parts.at[i];
	return NULL;
}

/* If a slow call froze the trace: brings its thread up to that moment, and returns its stack. */
static struct stack *reach_freeze(struct stacks *stacks)
{
	const struct freeze *freeze = &stacks->analysis->job->capture->freeze;

	if (!freeze->began)
		return NULL;
	list_for_each(stack, &stacks->all) {
		const struct outer_call *call = (*stack)->data;

		if (call && call->is_running && call->losses == (*stack)->losses &&
		    is_frozen_thread(freeze, &(*stack)->context) &&
		    ((*stack)->last_branch.ending != RETURNS ||
		     depth_after_return((*stack)->frames, (*stack)->depth) > call->floor)) {
			(*stack)->time = max_t(u64, (*stack)->time, freeze->time);
			return *stack;
		}
	}
	return NULL;
}

/* Only if it is the slowest already does its rank not depend on how it would have gone on. */
static void time_unfinished(struct latency *latency)
{
	const struct stack *stack = reach_freeze(&latency->calls.stacks);
	const struct outer_call *call = stack ? stack->data : NULL;
	u64 time;

	if (!call || !call->number || call->has_gap)
		return;
	time = time_since(&latency->calls, stack, call->began);
	list_for_each(other, &latency->timed)
		if (other->time >= time)
			return;
	list_append(&latency->timed, (struct timed_call){ .number = call->number, .time = time });
	latency->unfinished = call->number;
}

void latency_finish(struct latency *latency)
{
	reach_freeze(&latency->calls.stacks);
	stacks_finish(&latency->calls.stacks);
}

static int time_calls(struct latency *latency, struct analysis *analysis, const char *function)
{
	struct outer_calls *calls = &latency->calls;
	struct decode_job *job = alloc(sizeof(*job));

	*job = *analysis->job;
	*calls = (struct outer_calls){
		.stacks = { .consumer.take = take, .analysis = analysis, .spent = watch_for_gap },
		.began = start_timing,
		.returned = end_timing,
	};
	outer_calls_init(calls, function);
	if (decode(job, &calls->stacks.consumer))
		return FAILED;
	time_unfinished(latency);
	stacks_finish(&calls->stacks);
	if (outer_calls_check(calls, 1))
		return FAILED;
	if (!latency->timed.count)
		return fail("no call of %s is in the trace from its beginning to its end",
			    function);
	latency->untimed = calls->count - latency->timed.count;
	return 0;
}

struct latency *latency_measure(struct analysis *analysis, const char *function, size_t count)
{
	struct latency *latency = alloc(sizeof(*latency));
	size_t median;

	if (time_calls(latency, analysis, function))
		return NULL;
	qsort(latency->timed.at, latency->timed.count, sizeof(*latency->timed.at), by_time);
	median = rank_of(latency, 50);
	latency->median.call = latency->timed.at[median];
	for (size_t i = latency->timed.count - 1; i > median && latency->slowest.count < count; i--)
		list_append(&latency->slowest,
			    (struct explained_call){ .call = latency->timed.at[i] });

	latency->calls = (struct outer_calls){
		.stacks = { .consumer.take = take, .analysis = analysis, .spent = explain },
		.began = start_explaining,
	};
	outer_calls_init(&latency->calls, function);
	return latency;
}
