/* SPDX-License-Identifier: GPL-2.0 */
/* Call stacks, worked out from the branches: one for each thread, with the kernel's frames on top. */
#ifndef OUTPUT_STACK_H
#define OUTPUT_STACK_H

#include "output.h"

#define MAX_CALL_DEPTH 100000

enum frame_kind {
	FRAME_CALL,
	/* A function that was found running: its call is not in the trace. */
	FRAME_FOUND,
	/* Whatever was called while the trace was not looking. */
	FRAME_UNKNOWN,
	FRAME_EXCEPTION,
	/* An exception that came back to a signal handler. */
	FRAME_SIGNAL,
};

/* How the last range ended: what the next one follows from. */
struct trail {
	u64 end;
	enum ending ending;
	/* Something may have run unseen since. */
	bool is_broken;
};

struct frame {
	struct function *function;
	/* What site_at() gives for the code that it is running; NULL if it is no function. */
	struct function *running;
	/* Where the frame below goes on afterwards; 0 if that is not known. */
	u64 return_address;
	/* Where a longjmp() would land in it; or 0. */
	u64 landing;
	/* For the format to use; 0 at first. */
	u64 tag;
	enum frame_kind kind;
	u8 level;

	/* The rest is for exceptions and signals, whose @level is that of what they interrupted. */
	u8 number;
	bool handler_is_done;
	struct trail interrupted;
};

struct stack {
	/* The outermost first. */
	struct frame *frames;
	size_t depth;
	size_t capacity;
	struct trail trail;
	bool has_landings;
	/* Of the latest event or change. It never falls. */
	u64 time;
	/* As of the latest range or exception. */
	struct context context;
	/* These are for the format to use. */
	const char *label;
	u64 tag;
};

struct stacks;

/* Called while the frame is on top. */
typedef void frame_fn(struct stacks *stacks, struct stack *stack, struct frame *frame);

/* A format puts this first in its own state. */
struct stacks {
	struct consumer consumer;
	struct output *output;
	/* Each may be NULL. */
	frame_fn *entered;
	frame_fn *leaving;

	/* The rest begins as zeros. */
	struct stack *current;
	LIST(struct stack *) all;
	struct table by_thread;
	struct table exceptions;
	struct function *unknown;
	struct function *signal;
	bool was_too_deep;
};

/* For stacks_follow(). */
struct stack *stacks_follow_change(struct stacks *stacks, const struct event *event);
/* Takes the branch that led to an exception, as if the instruction there had begun. */
struct stack *stacks_reach(struct stacks *stacks, const struct event *exception);
/* Leaves every frame. */
void stacks_finish(struct stacks *stacks);

/* NULL if it is empty, which it is not after a range. */
static inline struct frame *stack_top(const struct stack *stack)
{
	return stack->depth ? &stack->frames[stack->depth - 1] : NULL;
}

static inline bool frame_is_interruption(const struct frame *frame)
{
	return frame->kind == FRAME_EXCEPTION || frame->kind == FRAME_SIGNAL;
}

/* Each CPU's idle task is thread 0, so that counts as none. */
static inline u32 thread_of(const struct context *context)
{
	return context->has_thread ? context->thread : 0;
}

static inline bool stacks_are_at(const struct stacks *stacks, const struct context *context)
{
	const struct stack *stack = stacks->current;

	return stack && stack->context.source == context->source &&
	       stack->context.thread == context->thread && stack->context.space == context->space;
}

/* Whether @range, in @function, leaves the frames alone. & and | spare unpredictable branches. */
static inline bool stack_goes_on(const struct stack *stack, const struct function *function,
				 const struct event *range)
{
	const struct trail *trail = &stack->trail;
	bool follows = (trail->ending == FALLS_THROUGH) & (trail->end == range->start);
	bool is_same = stack->depth && stack_top(stack)->running == function;
	bool is_whole = !trail->is_broken;

	return (follows | (trail->ending == JUMPS)) & is_whole & is_same;
}

static inline void stack_pass_range(struct stack *stack, const struct event *range)
{
	stack->time = max_t(u64, stack->time, range->time);
	stack->trail = (struct trail){ range->end, range->ending };
}

/* Give it every event. Returns the stack that the event belongs to. */
static inline struct stack *stacks_follow(struct stacks *stacks, const struct event *event)
{
	const struct extent *latest = &stacks->output->functions.latest;
	struct stack *stack = stacks->current;

	/* Most events are ranges that just go on in the same function. */
	if (event->type != EVENT_RANGE || !stacks_are_at(stacks, &event->context) ||
	    !extent_has(latest, event->context.space, event->start) ||
	    !stack_goes_on(stack, latest->function, event))
		return stacks_follow_change(stacks, event);
	stack->context.level = event->context.level;
	stack_pass_range(stack, event);
	return stack;
}

#endif
