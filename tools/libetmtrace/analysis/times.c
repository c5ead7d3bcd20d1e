// SPDX-License-Identifier: GPL-2.0
/* Gives each thread two clocks, for time on and off the CPU, and reads them at each call. */
#include <stdint.h>

#include "times.h"

struct clocks {
	u64 on_cpu;
	u64 off_cpu;
	u64 not_known;
};

struct thread_times {
	struct clocks now;
	/* By depth: when each frame was entered. It never shrinks. */
	LIST(struct clocks) entered;
};

static struct thread_times *times_of(struct stack *stack)
{
	stack->data = stack->data ?: alloc(sizeof(struct thread_times));
	return stack->data;
}

/* An exception's time is that of the function that took it. */
static struct function *function_on_top(const struct stack *stack)
{
	for (size_t i = stack->depth; i-- && stack->frames[i].kind != FRAME_UNKNOWN;)
		if (stack->frames[i].running)
			return stack->frames[i].function;
	return NULL;
}

static struct function *user_function_on_top(const struct stack *stack)
{
	for (size_t i = stack->depth; i--;)
		if (stack->frames[i].running && !stack->frames[i].level)
			return stack->frames[i].function;
	return NULL;
}

static void spent(struct stacks *stacks, struct stack *stack, u64 since)
{
	u64 time = capture_elapsed(stacks->analysis->job->capture, since, stack->time);
	struct function *function = function_on_top(stack);
	enum activity activity = function ? stack->activity : NOT_KNOWN;
	struct clocks *now = &times_of(stack)->now;

	((struct times *)stacks)->spent[activity] += time;
	if (activity == NOT_KNOWN) {
		now->not_known += time;
	} else if (activity == OFF_CPU) {
		(user_function_on_top(stack) ?: function)->times.own_off_cpu += time;
		now->off_cpu += time;
	} else {
		*(activity == RUNNING ? &function->times.self : &function->times.untraced) += time;
		now->on_cpu += time;
	}
}

static u64 *frames_of(struct stacks *stacks, const struct stack *stack, const struct frame *frame)
{
	return &table_get(&((struct times *)stacks)->active, stack, (uintptr_t)frame->function)
			->count;
}

static void entered(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	struct thread_times *thread = times_of(stack);

	if (thread->entered.count < stack->depth)
		list_append(&thread->entered, thread->now);
	thread->entered.at[stack->depth - 1] = thread->now;
	++*frames_of(stacks, stack, frame);
}

static void leaving(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	const struct thread_times *thread = times_of(stack);
	const struct clocks *then = &thread->entered.at[stack->depth - 1];
	struct function_times *times = &frame->function->times;
	u64 on_cpu = thread->now.on_cpu - then->on_cpu;
	u64 off_cpu = thread->now.off_cpu - then->off_cpu;

	if (!--*frames_of(stacks, stack, frame)) {
		times->total += on_cpu;
		times->off_cpu += off_cpu;
	}
	/* Across a gap, it may have been several calls. */
	if (frame->kind == FRAME_CALL && thread->now.not_known == then->not_known)
		times->longest = max_t(u64, times->longest, on_cpu + off_cpu);
}

static int take(struct consumer *self, const struct event *event)
{
	stacks_follow((struct stacks *)self, event);
	return 0;
}

struct times *times_create(struct analysis *analysis)
{
	struct times *times = alloc(sizeof(*times));

	times->stacks = (struct stacks){
		.consumer.take = take,
		.analysis = analysis,
		.entered = entered,
		.leaving = leaving,
		.spent = spent,
	};
	return times;
}
