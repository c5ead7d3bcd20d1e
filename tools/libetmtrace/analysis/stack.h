/* SPDX-License-Identifier: GPL-2.0 */
/* Call stacks, worked out from the branches: one for each thread, with the kernel's frames on top. */
#ifndef ANALYSIS_STACK_H
#define ANALYSIS_STACK_H

#include "analysis.h"

#define MAX_CALL_DEPTH 100000

enum frame_kind {
	FRAME_CALL,
	/* A function that was found running: its call is not in the trace. */
	FRAME_FOUND,
	/* Code that the compiler put into the frame below. */
	FRAME_INLINED,
	/* Whatever was called while the trace was not looking, or a coroutine that is in doubt. */
	FRAME_UNKNOWN,
	FRAME_EXCEPTION,
	/* An exception that came back to a signal handler. */
	FRAME_SIGNAL,
};

/* How the last range ended: what the next one follows from. */
struct last_branch {
	u64 end;
	/* The hidden stub that it has led to, and that has yet to lead on; or NULL. */
	struct function *stub;
	enum ending ending;
	/* Something may have run unseen since. */
	bool is_broken;
	/* Trace was lost since, so it may have run anything. */
	bool is_lost;
};

struct frame {
	struct function *function;
	/* What site_at() gives for the code that it is running; NULL if it is no function. */
	struct function *running;
	/* For FRAME_INLINED. */
	const struct inlined *inlined;
	/* Where the frame below goes on afterwards; 0 if that is not known. */
	u64 return_address;
	/* Where a longjmp() would land in it; or 0. */
	u64 landing;
	/* For the user of the stacks; 0 at first. */
	u64 tag;
	enum frame_kind kind;
	u8 level;
	/* For the user of the stacks to set, each time that it is entered. */
	bool is_left_out;
	/* It was jumped to or inlined, so that when it returns, the frame below does too. */
	bool is_attached;
	/* It has made a call only to fill the return predictor, and will leave by a RET. */
	bool jumps_by_return;

	/* The rest is for exceptions and signals, whose @level is that of what they interrupted. */
	/* An enum exception_number. */
	u8 number;
	bool handler_is_done;
	struct last_branch interrupted;
};

/* What a thread's time goes on. */
enum activity {
	RUNNING,
	/* In a call or an exception that the trace leaves out. That may include sleep. */
	UNTRACED,
	OFF_CPU,
	/* In a gap or a loss, so the stack may not be what it was. */
	NOT_KNOWN,
};

struct stack {
	/* The outermost first. */
	struct frame *frames;
	size_t depth;
	size_t capacity;
	struct last_branch last_branch;
	bool has_landings;
	/* After any, its outer frames may be gone. */
	u64 losses;
	/* Another thread has run on its CPU since. */
	bool is_switched_out;
	/* Of the latest event or change. It never falls. */
	u64 time;
	/* What has gone on since the time that was last given to stacks->spent. */
	enum activity activity;
	u64 spent_until;
	/* As of the latest range or exception. */
	struct context context;
	/* For coroutine.c. */
	struct resumption *resumption;
	/* These are for the user of the stacks. */
	const char *label;
	u64 tag;
	void *data;
};

struct stacks;

/* Called while the frame is on top. */
typedef void frame_fn(struct stacks *stacks, struct stack *stack, struct frame *frame);

/* Its user puts this first in its own state, and calls stacks_follow() from @consumer. */
struct stacks {
	struct consumer consumer;
	struct analysis *analysis;
	/* Each may be NULL. */
	frame_fn *entered;
	frame_fn *leaving;
	/* Time went by up to stack->time, on stack->activity, with the frames as they are. There is one. */
	void (*spent)(struct stacks *stacks, struct stack *stack, u64 since);

	/* The rest begins as zeros. */
	struct stack *current;
	LIST(struct stack *) all;
	struct table by_thread;
	/* The latest stack of each source. */
	struct table by_source;
	struct table exceptions;
	/* By process. */
	struct table coroutines;
	struct function *unknown;
	struct function *unknown_coroutine;
	struct function *signal;
	bool was_too_deep;
};

/* For stacks_follow(). */
struct stack *stacks_follow_change(struct stacks *stacks, const struct event *event);
/* The same, for one of an EVENT_RANGES. */
struct stack *stacks_follow_range(struct stacks *stacks, const struct event *ranges,
				  const struct range *range);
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

/* For stacks->leaving: whether the frame is given up, without having been seen to end. */
static inline bool stack_is_cut_short(const struct stack *stack)
{
	const struct last_branch *last_branch = &stack->last_branch;

	return last_branch->is_lost || (last_branch->is_broken && last_branch->ending != RETURNS);
}

/* How many frames will be left when the one at @depth returns. */
static inline size_t depth_after_return(const struct frame *frames, size_t depth)
{
	while (depth > 1 && frames[depth - 1].is_attached)
		depth--;
	return depth ? depth - 1 : 0;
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
	const struct last_branch *last_branch = &stack->last_branch;
	bool follows = (last_branch->ending == FALLS_THROUGH) & (last_branch->end == range->start);
	bool is_same = stack->depth && stack_top(stack)->running == function;
	bool is_whole = !last_branch->is_broken;

	return (follows | (last_branch->ending == JUMPS)) & is_whole & is_same;
}

static inline void stack_pass_range(struct stack *stack, const struct event *range)
{
	stack->time = max_t(u64, stack->time, range->time);
	stack->last_branch = (struct last_branch){ .end = range->end, .ending = range->ending };
}

/* Give it every event. Returns the stack that the event belongs to. */
static inline struct stack *stacks_follow(struct stacks *stacks, const struct event *event)
{
	const struct extent *latest = latest_extent(&stacks->analysis->functions);
	struct stack *stack = stacks->current;

	/* Most events are ranges that just go on in the same function. */
	if (event->type != EVENT_RANGE || !stacks_are_at(stacks, &event->context) ||
	    !extent_has(latest, event->context.space, event->start) ||
	    !stack_goes_on(stack, latest->function, event) ||
	    stack_top(stack)->inlined != latest->inlined)
		return stacks_follow_change(stacks, event);
	stack->context.level = event->context.level;
	stack_pass_range(stack, event);
	return stack;
}

#endif
