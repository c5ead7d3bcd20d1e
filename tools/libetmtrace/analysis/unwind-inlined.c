// SPDX-License-Identifier: GPL-2.0
/* Frames for inlined functions, which come and go with the address and not with branches. */
#include "unwind.h"

static bool is_around(const struct inlined *outer, const struct inlined *inner)
{
	while (inner && inner != outer)
		inner = inner->outer;
	return inner;
}

static void push_inlined(const struct stack_move *at, const struct inlined *inlined)
{
	struct function *running = at->site->function;
	const struct frame *top = stack_top(at->stack);

	if (!inlined || inlined == top->inlined)
		return;
	push_inlined(at, inlined->outer);
	frame_push(at, &(struct frame){
			       .function = function_of_inlined(&at->stacks->analysis->functions,
							       running->program, inlined),
			       .running = running,
			       .inlined = inlined,
			       .return_address = top->return_address,
			       .kind = FRAME_INLINED,
			       .level = top->level,
			       .is_attached = true,
		       });
}

void inlined_follow(const struct stack_move *at)
{
	const struct stack *stack = at->stack;

	while (stack->depth > 1 && stack_top(stack)->inlined &&
	       !is_around(stack_top(stack)->inlined, at->site->inlined))
		frame_pop(at);
	push_inlined(at, at->site->inlined);
}
