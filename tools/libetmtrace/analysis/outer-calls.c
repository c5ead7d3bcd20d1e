// SPDX-License-Identifier: GPL-2.0
/* Follows each thread's call stack, and notes where a call of the function begins and ends. */
#include "outer-calls.h"

static bool has_the_name(struct outer_calls *calls, const struct stack *stack,
			 const struct frame *frame)
{
	return !frame->function->is_stub && frame->kind != FRAME_INLINED &&
	       name_matches(&calls->match, &calls->stacks.analysis->functions, frame->function);
}

static struct outer_call *call_of(struct stack *stack)
{
	stack->data = stack->data ?: alloc(sizeof(struct outer_call));
	return stack->data;
}

static void begin_call(struct outer_calls *calls, struct stack *stack, bool is_new)
{
	calls->count += is_new;
	*call_of(stack) = (struct outer_call){
		.is_running = true,
		.number = is_new ? calls->count : 0,
		.floor = depth_after_return(stack->frames, stack->depth),
		.losses = stack->losses,
	};
	if (calls->began)
		calls->began(calls, stack, call_of(stack));
}

static void entered(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	struct outer_calls *calls = (struct outer_calls *)stacks;
	struct outer_call *call = call_of(stack);

	/* It may have returned meanwhile. */
	call->is_running &= call->losses == stack->losses;
	if (!call->is_running && calls->is_the_function(calls, stack, frame))
		begin_call(calls, stack, frame->kind == FRAME_CALL);
}

/* A tail call may take the frame's place, and the call then goes on. */
static void leaving(struct stacks *stacks, struct stack *stack, struct frame *frame)
{
	bool is_jump = stack->last_branch.ending == JUMPS && !stack->last_branch.is_broken;
	struct outer_calls *calls = (struct outer_calls *)stacks;
	struct outer_call *call = call_of(stack);

	if (!call->is_running || stack->depth > call->floor + !is_jump)
		return;
	call->is_running = false;
	if (calls->returned && call->losses == stack->losses && !stack_is_cut_short(stack))
		calls->returned(calls, stack, call);
}

void outer_calls_init(struct outer_calls *calls, const char *name)
{
	calls->stacks.entered = entered;
	calls->stacks.leaving = leaving;
	calls->match.name = name;
	if (name)
		calls->is_the_function = has_the_name;
}

struct outer_call *outer_call_running(struct outer_calls *calls, struct stack *stack)
{
	struct outer_call *call = call_of(stack);

	call->is_running &= stack->depth > call->floor && call->losses == stack->losses;
	if (!call->is_running && stack->losses && stack->depth &&
	    calls->is_the_function(calls, stack, stack_top(stack)))
		begin_call(calls, stack, false);
	return call->is_running ? call : NULL;
}

int outer_calls_check(const struct outer_calls *calls, u64 number)
{
	if (number <= calls->count)
		return 0;
	if (name_match_check(&calls->match, &calls->stacks.analysis->functions,
			     "; it may have been inlined"))
		return FAILED;
	return fail("the trace has %s of %s", counted(calls->count, "call", "calls"),
		    calls->match.name);
}
