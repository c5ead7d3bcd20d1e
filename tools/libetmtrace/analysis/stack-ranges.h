/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Follows an EVENT_RANGES. Nearly all of its ranges come of a plain call, return or jump, which
 * is settled here as branch_follow() would settle it, only sooner.
 */
#ifndef ANALYSIS_STACK_RANGES_H
#define ANALYSIS_STACK_RANGES_H

#include "unwind.h"

/* Called once @range is followed. */
typedef void range_fn(struct stacks *stacks, struct stack *stack, const struct extent *extent,
		      const struct range *range);

/* Each of these returns false, and has done nothing, if it is not so plain. */
static inline ATTRIBUTE(always_inline) bool follow_plain_call(struct stacks *stacks,
							      struct stack *stack,
							      struct function *function,
							      const struct range *range)
{
	u64 return_address = stack->last_branch.end;
	struct frame *frame;

	if (!function->size || function->is_setjmp || stack->depth == stack->capacity ||
	    range->start - return_address <= INSTRUCTION_SIZE)
		return false;
	stack->last_branch.stub = NULL;
	stack_advance(stack, range->time);
	settle_time(stacks, stack);
	frame = &stack->frames[stack->depth++];
	*frame = (struct frame){
		.function = function,
		.running = function,
		.return_address = return_address,
		.kind = FRAME_CALL,
		.level = stack->context.level,
	};
	if (stacks->entered)
		stacks->entered(stacks, stack, frame);
	return true;
}

static inline ATTRIBUTE(always_inline) bool follow_plain_return(struct stacks *stacks,
								struct stack *stack,
								const struct function *function,
								const struct range *range)
{
	size_t depth = depth_after_return(stack->frames, stack->depth);

	if (stack_top(stack)->return_address != range->start || !depth ||
	    stack->frames[depth - 1].running != function)
		return false;
	stack_advance(stack, range->time);
	settle_time(stacks, stack);
	if (stacks->leaving)
		for (; stack->depth > depth; stack->depth--)
			stacks->leaving(stacks, stack, &stack->frames[stack->depth - 1]);
	stack->depth = depth;
	return true;
}

static inline ATTRIBUTE(always_inline) bool follow_plain_range(struct stacks *stacks,
							       struct stack *stack,
							       struct function *function,
							       const struct range *range)
{
	const struct frame *top = &stack->frames[stack->depth - 1];
	struct last_branch *last_branch = &stack->last_branch;
	enum ending ending = last_branch->ending;

	if (!top->running || top->level != stack->context.level || top->running->stack_switch)
		return false;
	if (ending == RETURNS) {
		if (!follow_plain_return(stacks, stack, function, range))
			return false;
	} else if (ending != CALLS) {
		if (top->running != function ||
		    (ending != JUMPS &&
		     (ending != FALLS_THROUGH || last_branch->end != range->start)))
			return false;
		stack_advance(stack, range->time);
	} else if (function->is_stub) {
		if (stacks->analysis->functions.view.shows_stubs || top->running->is_stub)
			return false;
		stack_advance(stack, range->time);
		last_branch->stub = function;
		return true;
	} else if (!follow_plain_call(stacks, stack, function, range)) {
		return false;
	}
	last_branch->end = range->end;
	last_branch->stub = NULL;
	last_branch->ending = range->ending;
	return true;
}

/* The stack of @context, if nothing has happened to it since its last range; or NULL. */
static inline struct stack *unbroken_stack(const struct stacks *stacks,
					   const struct context *context)
{
	struct stack *stack = stacks->current;

	return stacks_are_at(stacks, context) && stack->depth && stack->activity == RUNNING &&
			       stack->context.level == context->level &&
			       !stack->last_branch.is_broken && !stack->last_branch.is_lost ?
		       stack :
		       NULL;
}

/* In place of stacks_follow(), for a user that has work for @each range. That may be NULL. */
static inline ATTRIBUTE(always_inline) void stacks_follow_ranges(struct stacks *stacks,
								 const struct event *event,
								 range_fn *each)
{
	struct functions *functions = &stacks->analysis->functions;
	struct stack *stack = unbroken_stack(stacks, &event->context);
	const struct range *range = event->ranges, *end = range + event->value;
	const struct space *space = event->context.space;

	for (; range < end; range++) {
		const struct extent *extent = extent_at(functions, space, range->start);

		if (!stack || !follow_plain_range(stacks, stack, extent->function, range))
			stack = stacks_follow_range(stacks, event, range);
		if (each)
			each(stacks, stack, extent, range);
	}
}

#endif
