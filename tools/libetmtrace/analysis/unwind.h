/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The inside of stack.h. A branch is settled only when the next range shows where it led.
 * An exception puts the unsettled branch aside in a frame, until the code goes on from there.
 */
#ifndef ANALYSIS_UNWIND_H
#define ANALYSIS_UNWIND_H

#include "stack.h"

/* The first instruction of a range, and the stack that it is for. */
struct stack_move {
	struct stacks *stacks;
	struct stack *stack;
	const struct site *site;
	u64 time;
};

static inline void stack_advance(struct stack *stack, u64 time)
{
	stack->time = max_t(u64, stack->time, time);
}

/* Before each change of the frames or of the activity. */
static inline void settle_time(struct stacks *stacks, struct stack *stack)
{
	if (stacks->spent && stack->depth && stack->time > stack->spent_until)
		stacks->spent(stacks, stack, stack->spent_until);
	stack->spent_until = stack->time;
}

/* The frame on top, not counting inlined code. There must be one. */
static inline struct frame *stack_real_top(const struct stack *stack)
{
	struct frame *frame = stack_top(stack);

	while (frame->kind == FRAME_INLINED && frame > stack->frames)
		frame--;
	return frame;
}

static inline void stack_set_landing(struct stack *stack, u64 address)
{
	stack_real_top(stack)->landing = address;
	stack->has_landings = true;
}

/* frames.c */
void stack_set_activity(struct stacks *stacks, struct stack *stack, enum activity activity);
void stack_pop_to(struct stacks *stacks, struct stack *stack, size_t depth);
void frame_pop(const struct stack_move *at);
/* Leaves the frame on top, and those that return when it does. */
void frame_return(const struct stack_move *at);
void frame_push(const struct stack_move *at, const struct frame *frame);
/* Pushes the function at @at, with the kind, return address and attachment of @frame. */
void frame_enter(const struct stack_move *at, struct frame frame);
void frame_push_call(const struct stack_move *at, u64 return_address);
/* For code that no call led to. At a function's first instruction, it counts as one. */
void frame_push_running(const struct stack_move *at, u64 return_address);

/* unwind-branch.c: brings the stack from its last branch to @at. */
void branch_follow(const struct stack_move *at);
/* Stands for calls that may have been made unseen. */
void frame_push_unknown(const struct stack_move *at);

/* unwind-jump.c */
void jump_follow(const struct stack_move *at, bool by_stub);
void frame_replace(const struct stack_move *at);
/* Each returns the depth of the innermost such frame; or 0. This one called setjmp() from @at. */
size_t depth_of_landing(const struct stack_move *at);
/* This one is running the function at @at. */
size_t depth_of_function(const struct stack_move *at);
/* Does nothing if @depth is 0, and returns whether it is not. */
bool unwind_to(const struct stack_move *at, size_t depth);
/* For longjmp(), C++'s exceptions and coming back from a gap. */
bool unwind_to_function(const struct stack_move *at);

/* unwind-inlined.c: puts on top the inlined functions that @at is in. */
void inlined_follow(const struct stack_move *at);

/* coroutine.c: returns false, and does nothing, unless the last branch left for another stack. */
bool coroutine_switch(const struct stack_move *at);
/* For a return to @at that has left the stack with an unknown coroutine on top. */
void coroutine_return(const struct stack_move *at);
/* Returns have gone by unseen. */
void coroutine_lose_way(struct stack *stack);

/* unwind-probe.c: if the exception on top led to @at by way of a probe, leaves it and returns true. */
bool probe_pass(const struct stack_move *at);

/* unwind-exception.c */
void exception_take(const struct stack_move *at, const struct event *event);
/* Leaves what a return from an exception, or a fall to a lower level, has ended. */
void exception_leave_handlers(const struct stack_move *at);
/* Whether @at is where the frame on top, if it is an exception, comes back to. */
bool exception_is_over(const struct stack_move *at);
/* With an exception on top. Returns false if the branch that it interrupted is still to follow. */
bool exception_follow(const struct stack_move *at);
/* Leaves the exception or signal on top, and takes up the branch that it interrupted. */
void exception_resume(const struct stack_move *at);

#endif
