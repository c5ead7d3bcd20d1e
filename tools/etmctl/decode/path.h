/* SPDX-License-Identifier: GPL-2.0 */
/* What our decoder knows of where the processor is. */
#ifndef DECODE_PATH_H
#define DECODE_PATH_H

#include "packet.h"

#define RETURN_STACK_SIZE 16
#define MAX_HELD	  256

struct return_stack {
	u64 addresses[RETURN_STACK_SIZE];
	u32 top;
	u32 depth;
};

/* It has no padding, so that two can be compared. */
struct path {
	struct parser parser;
	struct return_stack returns;
	u64 address;
	u16 knows_address;
	u16 knows_context;
	/* An indirect branch was taken; unless an address comes, it went to the top of the stack. */
	u16 may_return;
	u16 nr_held;
	/* Trace on, contexts, times and events count only once an instruction follows. */
	struct packet held[MAX_HELD];
};

static inline void path_go_to(struct path *path, u64 address)
{
	path->address = address;
	path->knows_address = true;
	path->may_return = false;
}

static inline void path_call(struct path *path, u64 return_address)
{
	struct return_stack *stack = &path->returns;

	stack->top = (stack->top + 1) % RETURN_STACK_SIZE;
	stack->addresses[stack->top] = return_address;
	stack->depth += stack->depth < RETURN_STACK_SIZE;
}

static inline void path_return(struct path *path)
{
	struct return_stack *stack = &path->returns;

	path_go_to(path, stack->addresses[stack->top]);
	stack->top = (stack->top - 1) % RETURN_STACK_SIZE;
	stack->depth--;
}

static inline void path_forget_returns(struct path *path)
{
	path->returns = (struct return_stack){};
	path->may_return = false;
}

static inline bool paths_are_same(const struct path *a, const struct path *b)
{
	return !memcmp(a, b, offsetof(struct path, held) + a->nr_held * sizeof(*a->held));
}

#endif
