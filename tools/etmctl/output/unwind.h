/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The inside of stack.h. A branch is settled only when the next range shows where it led.
 * An exception puts the unsettled branch aside in a frame, until the code goes on from there.
 */
#ifndef OUTPUT_UNWIND_H
#define OUTPUT_UNWIND_H

#include "stack.h"

/* The first instruction of a range, and the stack that it is for. */
struct arrival {
	struct stacks *stacks;
	struct stack *stack;
	const struct site *site;
	u64 time;
};

static inline void stack_advance(struct stack *stack, u64 time)
{
	stack->time = max_t(u64, stack->time, time);
}

static inline void stack_set_landing(struct stack *stack, u64 address)
{
	stack_top(stack)->landing = address;
	stack->has_landings = true;
}

/* stack.c */
void stack_pop_to(struct stacks *stacks, struct stack *stack, size_t depth);
void frame_pop(const struct arrival *at);
void frame_push(const struct arrival *at, const struct frame *frame);
void frame_push_call(const struct arrival *at, u64 return_address);
/* For code that no call led to. At a function's first instruction, it counts as one. */
void frame_push_running(const struct arrival *at, u64 return_address);

/* unwind-branch.c: brings the stack from its trail to @at. */
void branch_follow(const struct arrival *at);

/* unwind-exception.c */
void exception_take(const struct arrival *at, const struct event *event);
/* Leaves what a return from an exception, or a fall to a lower level, has ended. */
void exception_leave_handlers(const struct arrival *at);
/* With an exception on top. Returns false if the branch that it interrupted is still to follow. */
bool exception_follow(const struct arrival *at);
/* Leaves the exception or signal on top, and takes up the branch that it interrupted. */
void exception_resume(const struct arrival *at);

#endif
