// SPDX-License-Identifier: GPL-2.0
/* Pushes and pops frames, and tells the user of the stacks of each change. */
#include "unwind.h"

#define FIRST_CAPACITY 16

void stack_set_activity(struct stacks *stacks, struct stack *stack, enum activity activity)
{
	if (stack->activity != activity)
		settle_time(stacks, stack);
	stack->activity = activity;
}

void stack_pop_to(struct stacks *stacks, struct stack *stack, size_t depth)
{
	settle_time(stacks, stack);
	for (; stack->depth > depth; stack->depth--)
		if (stacks->leaving)
			stacks->leaving(stacks, stack, stack_top(stack));
}

void frame_pop(const struct stack_move *at)
{
	stack_pop_to(at->stacks, at->stack, at->stack->depth - 1);
}

void frame_return(const struct stack_move *at)
{
	struct stack *stack = at->stack;

	stack_pop_to(at->stacks, stack, depth_after_return(stack->frames, stack->depth));
}

static void make_room(struct stacks *stacks, struct stack *stack)
{
	struct frame *old = stack->frames;

	if (stack->depth < MAX_CALL_DEPTH) {
		stack->capacity = min_t(size_t, 2 * stack->capacity ?: FIRST_CAPACITY,
					MAX_CALL_DEPTH);
		stack->frames = alloc(stack->capacity * sizeof(*old));
		if (old)
			memcpy(stack->frames, old, stack->depth * sizeof(*old));
		return;
	}
	if (!stacks->was_too_deep)
		list_append(&stacks->analysis->notes,
			    format("calls went more than %d deep, so their callers were forgotten",
				   MAX_CALL_DEPTH));
	stacks->was_too_deep = true;
	stack_pop_to(stacks, stack, 0);
}

void frame_push(const struct stack_move *at, const struct frame *frame)
{
	struct stack *stack = at->stack;

	stack_advance(stack, at->time);
	settle_time(at->stacks, stack);
	if (stack->depth == stack->capacity)
		make_room(at->stacks, stack);
	stack->frames[stack->depth++] = *frame;
	if (at->stacks->entered)
		at->stacks->entered(at->stacks, stack, stack_top(stack));
}

void frame_enter(const struct stack_move *at, struct frame frame)
{
	struct stack *stack = at->stack;

	frame.running = at->site->function;
	frame.function = frame.running;
	frame.level = stack->context.level;
	if (frame.kind == FRAME_CALL) {
		frame.function = function_called_at(&at->stacks->analysis->functions, at->site);
		if (frame.running->is_setjmp && stack->depth && !frame.is_attached)
			stack_set_landing(stack, frame.return_address);
	}
	frame_push(at, &frame);
}

void frame_push_call(const struct stack_move *at, u64 return_address)
{
	frame_enter(at, (struct frame){ .kind = FRAME_CALL, .return_address = return_address });
}

void frame_push_running(const struct stack_move *at, u64 return_address)
{
	frame_enter(at, (struct frame){ .kind = at->site->is_entry ? FRAME_CALL : FRAME_FOUND,
					.return_address = return_address });
}
