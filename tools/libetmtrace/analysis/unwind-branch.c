// SPDX-License-Identifier: GPL-2.0
/* What calls, returns and gaps do to a stack. */
#include "unwind.h"

/* Leaves frames up to the one that returns to here, if there is one. */
static bool unwind_to_caller(const struct stack_move *at)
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
			frame_return(at);
			if (!stack->depth)
				frame_push_running(at, 0);
		}
		return true;
	}
	return false;
}

/* One unknown stretch is kept, so that a stack does not grow with every loss. */
void frame_push_unknown(const struct stack_move *at)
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
		frame_push(at, &(struct frame){ .function = stacks->unknown,
						.kind = FRAME_UNKNOWN,
						.level = stack->context.level });
}

static void push_after_unknown(const struct stack_move *at)
{
	frame_push_unknown(at);
	frame_push_running(at, 0);
}

static void follow_return(const struct stack_move *at)
{
	struct stack *stack = at->stack;
	u64 return_address = stack_top(stack)->return_address;
	struct frame *caller;

	if (unwind_to_caller(at))
		return;
	if (stack_real_top(stack)->jumps_by_return) {
		frame_replace(at);
		return;
	}
	frame_return(at);
	caller = stack_top(stack);
	if (caller && caller->function == at->stacks->unknown_coroutine) {
		coroutine_return(at);
	} else if (caller && caller->kind == FRAME_SIGNAL) {
		caller->handler_is_done = true;
		frame_push_running(at, 0);
	} else if (at->site->is_entry || !unwind_to_function(at)) {
		if (stack->losses)
			frame_push_unknown(at);
		/* A new thread returns from a task switch that it never called. */
		else if (caller && caller->kind == FRAME_FOUND && stack->depth == 1)
			frame_pop(at);
		frame_push_running(at, stack->depth ? return_address : 0);
	}
}

/* KPTI's trampoline calls over one instruction, where it traps a mispredicted return. */
static void follow_call(const struct stack_move *at)
{
	struct frame *top = stack_real_top(at->stack);
	u64 return_address = at->stack->last_branch.end;
	const struct site *site = at->site;

	if (site->address == return_address + INSTRUCTION_SIZE && top->level && !site->is_entry &&
	    site->function == top->running)
		top->jumps_by_return = true;
	else if (site->address != return_address || site->is_entry)
		frame_push_call(at, return_address);
}

static void follow_gap(const struct stack_move *at)
{
	struct stack *stack = at->stack;
	struct last_branch last_branch = stack->last_branch;
	bool is_entry = at->site->is_entry;

	if (last_branch.end == at->site->address && !is_entry) {
		/* A callee that was not traced may have been setjmp(). */
		if (last_branch.ending == CALLS && !stack_real_top(stack)->landing)
			stack_set_landing(stack, last_branch.end);
		return;
	}
	if (last_branch.ending == CALLS && is_entry) {
		frame_push_call(at, last_branch.end);
		return;
	}
	/* The frame on top stands for the code that was not seen, so the gap is its time. */
	if (last_branch.ending == CALLS && !last_branch.end)
		stack_advance(stack, at->time);
	if (unwind_to_caller(at))
		return;
	if (last_branch.ending == RETURNS)
		frame_return(at);

	if (!is_entry) {
		if (!unwind_to_function(at))
			push_after_unknown(at);
	} else if (last_branch.ending == RETURNS) {
		frame_push_call(at, 0);
	} else {
		/* A trigger's window has opened again, or a tail call led through untraced code. */
		unwind_to(at, depth_of_function(at));
		frame_replace(at);
	}
}

/* A thread that goes on just where it was interrupted is taken not to have run meanwhile. */
static bool follow_loss(const struct stack_move *at)
{
	struct stack *stack = at->stack;

	exception_leave_handlers(at);
	if (stack->depth && exception_is_over(at))
		return false;
	push_after_unknown(at);
	return true;
}

/* The branch is then settled only by where the stub leads. */
static bool is_hidden_stub(const struct stack_move *at)
{
	enum ending ending = at->stack->last_branch.ending;

	return at->site->function->is_stub && !at->stacks->analysis->functions.view.shows_stubs &&
	       (ending == CALLS || ending == JUMPS) && !stack_top(at->stack)->running->is_stub;
}

void branch_follow(const struct stack_move *at)
{
	struct stack *stack = at->stack;
	struct last_branch *last_branch = &stack->last_branch;
	const struct frame *top;
	bool by_stub;

	/* What ended before a gap ended then, and not now. */
	if (!last_branch->is_broken)
		stack_advance(stack, at->time);
	if (last_branch->is_lost && follow_loss(at))
		return;
	exception_leave_handlers(at);
	while ((top = stack_top(stack)) && top->kind == FRAME_EXCEPTION)
		if (exception_follow(at))
			return;

	by_stub = last_branch->stub;
	last_branch->stub = NULL;
	if (last_branch->is_lost)
		push_after_unknown(at);
	else if (!top || !top->running || top->level < stack->context.level)
		frame_push_running(at, 0);
	else if (last_branch->is_broken ||
		 (last_branch->ending == FALLS_THROUGH && last_branch->end != at->site->address))
		follow_gap(at);
	else if (is_hidden_stub(at))
		last_branch->stub = at->site->function;
	else if (top->running->stack_switch && coroutine_switch(at))
		return;
	else if (last_branch->ending == RETURNS)
		follow_return(at);
	else if (last_branch->ending != CALLS)
		jump_follow(at, by_stub);
	else
		follow_call(at);
}
