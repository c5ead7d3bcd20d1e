// SPDX-License-Identifier: GPL-2.0
/* What calls, returns, jumps and gaps do to a stack. */
#include "unwind.h"

static void replace_top(const struct arrival *at)
{
	u64 return_address = stack_top(at->stack)->return_address;

	frame_pop(at);
	frame_push_running(at, return_address);
}

/* Leaves frames up to the one that returns to here, if there is one. */
static bool unwind_to_caller(const struct arrival *at)
{
	struct stack *stack = at->stack;

	for (size_t i = stack->depth; i-- && stack->frames[i].level == stack->context.level;) {
		if (stack->frames[i].return_address != at->site->address)
			continue;
		stack_pop_to(at->stacks, stack, i + 1);
		if (frame_is_interruption(&stack->frames[i])) {
			exception_resume(at);
			branch_follow(at);
		} else {
			frame_pop(at);
			if (!stack->depth)
				frame_push_running(at, 0);
		}
		return true;
	}
	return false;
}

/* The depth of the innermost frame that called setjmp() from here; or 0. */
static size_t depth_of_landing(const struct arrival *at)
{
	for (size_t i = at->stack->has_landings ? at->stack->depth : 0; i; i--)
		if (at->stack->frames[i - 1].landing == at->site->address)
			return i;
	return 0;
}

/* The depth of the innermost frame that is running this function; or 0. */
static size_t depth_of_function(const struct arrival *at)
{
	for (size_t i = at->stack->depth; i; i--)
		if (at->stack->frames[i - 1].running == at->site->function)
			return i;
	return 0;
}

static bool unwind_to(const struct arrival *at, size_t depth)
{
	if (depth)
		stack_pop_to(at->stacks, at->stack, depth);
	return depth;
}

/* For longjmp(), C++'s exceptions and coming back from a gap. */
static bool unwind_to_function(const struct arrival *at)
{
	return unwind_to(at, depth_of_landing(at) ?: depth_of_function(at));
}

static void follow_jump(const struct arrival *at)
{
	struct frame *top = stack_top(at->stack);

	if (top->running == at->site->function)
		return;
	if (at->site->is_entry) {
		replace_top(at);
	} else if (at->site->function->symbol && !top->function->is_stub) {
		if (!unwind_to_function(at))
			replace_top(at);
	} else if (!unwind_to(at, depth_of_landing(at))) {
		/* The name that it has, such as a stub's, says more than an address would. */
		top->running = at->site->function;
	}
}

static void follow_return(const struct arrival *at)
{
	struct stack *stack = at->stack;
	u64 return_address = stack_top(stack)->return_address;
	struct frame *caller;

	if (unwind_to_caller(at))
		return;
	frame_pop(at);
	caller = stack_top(stack);
	if (caller && caller->kind == FRAME_SIGNAL) {
		caller->handler_is_done = true;
		frame_push_running(at, 0);
	} else if (at->site->is_entry || !unwind_to_function(at)) {
		/* A new thread returns from a task switch that it never called. */
		if (caller && caller->kind == FRAME_FOUND && stack->depth == 1)
			frame_pop(at);
		frame_push_running(at, stack->depth ? return_address : 0);
	}
}

/* One unknown stretch is kept, so that a stack does not grow with every loss. */
static void push_after_unknown(const struct arrival *at)
{
	struct stacks *stacks = at->stacks;
	struct stack *stack = at->stack;
	size_t depth = stack->depth;

	while (depth && stack->frames[depth - 1].kind != FRAME_UNKNOWN)
		depth--;
	/* Nothing is known of a lone function that was only found running. */
	if (stack->depth == 1 && stack->frames[0].kind == FRAME_FOUND)
		frame_pop(at);
	stacks->unknown = stacks->unknown ?: function_named("[unknown]");
	if (!unwind_to(at, depth) && stack->depth)
		frame_push(at, &(struct frame){ stacks->unknown, .kind = FRAME_UNKNOWN,
						.level = stack->context.level });
	frame_push_running(at, 0);
}

static void follow_gap(const struct arrival *at)
{
	struct stack *stack = at->stack;
	struct trail trail = stack->trail;
	bool is_entry = at->site->is_entry;

	if (trail.end == at->site->address && !is_entry) {
		/* A callee that was not traced may have been setjmp(). */
		if (trail.ending == CALLS && !stack_top(stack)->landing)
			stack_set_landing(stack, trail.end);
		return;
	}
	if (trail.ending == CALLS && is_entry) {
		frame_push_call(at, trail.end);
		return;
	}
	if (unwind_to_caller(at))
		return;
	if (trail.ending == RETURNS)
		frame_pop(at);

	if (!is_entry) {
		if (!unwind_to_function(at))
			push_after_unknown(at);
	} else if (trail.ending == RETURNS) {
		frame_push_call(at, 0);
	} else {
		/* A trigger's window has opened again, or a tail call led through untraced code. */
		unwind_to(at, depth_of_function(at));
		replace_top(at);
	}
}

void branch_follow(const struct arrival *at)
{
	struct stack *stack = at->stack;
	struct trail *trail = &stack->trail;
	const struct frame *top;

	/* What ended before a gap ended then, and not now. */
	if (!trail->is_broken)
		stack_advance(stack, at->time);
	exception_leave_handlers(at);
	while ((top = stack_top(stack)) && top->kind == FRAME_EXCEPTION)
		if (exception_follow(at))
			return;

	if (!top || !top->running || top->level < stack->context.level)
		frame_push_running(at, 0);
	else if (trail->is_broken ||
		 (trail->ending == FALLS_THROUGH && trail->end != at->site->address))
		follow_gap(at);
	else if (trail->ending == RETURNS)
		follow_return(at);
	else if (trail->ending != CALLS)
		follow_jump(at);
	else if (trail->end != at->site->address || at->site->is_entry)
		frame_push_call(at, trail->end);
}
