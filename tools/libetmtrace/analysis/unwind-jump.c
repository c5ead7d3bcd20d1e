// SPDX-License-Identifier: GPL-2.0
/* What a jump out of a function does to a stack: it is a tail call, or it leaves frames. */
#include "unwind.h"

/* Beyond so many in a row, a tail call takes its caller's place. */
#define MAX_TAIL_CALLS 8

static void leave_inlined(const struct stack_move *at)
{
	struct stack *stack = at->stack;

	stack_pop_to(at->stacks, stack, stack_real_top(stack) - stack->frames + 1);
}

static void replace_with(const struct stack_move *at, enum frame_kind kind)
{
	const struct frame *top = stack_real_top(at->stack);
	struct frame frame = {
		.kind = kind,
		.return_address = top->return_address,
		.is_attached = top->is_attached,
	};

	stack_pop_to(at->stacks, at->stack, top - at->stack->frames);
	frame_enter(at, frame);
}

void frame_replace(const struct stack_move *at)
{
	replace_with(at, at->site->is_entry ? FRAME_CALL : FRAME_FOUND);
}

size_t depth_of_landing(const struct stack_move *at)
{
	for (size_t i = at->stack->has_landings ? at->stack->depth : 0; i; i--)
		if (at->stack->frames[i - 1].landing == at->site->address)
			return i;
	return 0;
}

static size_t depth_above(const struct stack_move *at, size_t floor)
{
	for (size_t i = at->stack->depth; i > floor; i--)
		if (at->stack->frames[i - 1].running == at->site->function)
			return i;
	return 0;
}

size_t depth_of_function(const struct stack_move *at)
{
	return depth_above(at, 0);
}

bool unwind_to(const struct stack_move *at, size_t depth)
{
	if (depth)
		stack_pop_to(at->stacks, at->stack, depth);
	return depth;
}

bool unwind_to_function(const struct stack_move *at)
{
	return unwind_to(at, depth_of_landing(at) ?: depth_of_function(at));
}

/* A stub only passes a call on, as an exception vector does. */
static bool gives_up_place(const struct frame *frame)
{
	return frame->running->is_stub ||
	       (frame->kind == FRAME_FOUND && frame->level && !frame->is_attached);
}

/* @floor is the depth below the tail calls that have led here. */
static void make_tail_call(const struct stack_move *at, enum frame_kind kind, size_t floor)
{
	struct stack *stack = at->stack;
	const struct frame *top = stack_top(stack);
	/* The loader has found the function that the call was for. */
	bool is_bound = stack->depth - floor > 1 && top[-1].function->is_binder;
	/* A loop of tail calls goes back to where it began. */
	size_t replaced = is_bound ? stack->depth - 1 : depth_above(at, floor);

	if (unwind_to(at, replaced) || gives_up_place(top) || stack->depth - floor > MAX_TAIL_CALLS)
		replace_with(at, kind);
	else
		frame_enter(at, (struct frame){ .kind = kind,
						.return_address = top->return_address,
						.is_attached = true });
}

/* Only an indirect jump can go back to a caller. */
static bool was_indirect(const struct stack *stack)
{
	const struct context *context = &stack->context;
	u64 end = stack->last_branch.end;
	/* Only an indirect jump can have changed it. */
	enum instruction_set set = instruction_set_of(context);

	return instruction_set_at(context->space, just_before(context, end), set) != set ||
	       classify_before(context->space, set, end).waypoint != DIRECT;
}

void jump_follow(const struct stack_move *at, bool by_stub)
{
	const struct function *function = at->site->function;
	struct stack *stack = at->stack;
	size_t floor;

	if (stack_top(stack)->running == function)
		return;
	leave_inlined(at);
	floor = depth_after_return(stack->frames, stack->depth);

	/* The loader's work is done, and it is nobody's caller. */
	if (at->site->is_entry && function->is_start && !floor) {
		frame_replace(at);
		return;
	}
	if (at->site->is_entry || by_stub || stack_top(stack)->running->is_stub)
		make_tail_call(at, FRAME_CALL, floor);
	else if (unwind_to(at, depth_of_landing(at) ?: depth_above(at, floor)))
		return;
	else if (!function->size || !was_indirect(stack))
		make_tail_call(at, function->is_missing ? FRAME_CALL : FRAME_FOUND, floor);
	else if (!unwind_to(at, depth_of_function(at)))
		frame_replace(at);
}
