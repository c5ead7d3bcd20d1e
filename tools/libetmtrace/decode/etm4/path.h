/* SPDX-License-Identifier: GPL-2.0 */
/* What our decoder knows of where the processor is. */
#ifndef DECODE_ETM4_PATH_H
#define DECODE_ETM4_PATH_H

#include "packet.h"

#define RETURN_STACK_SIZE 16
#define MAX_HELD	  256

struct return_stack {
	u64 addresses[RETURN_STACK_SIZE];
	u32 top;
	u16 depth;
	/* Calls and returns have gone by unseen, so it may differ from the unit's. */
	u16 is_stale;
	/* The last address that was taken from it while it was stale. */
	u64 doubtful;
};

/* It has no padding, so that two can be compared. */
struct path {
	struct parser parser;
	struct return_stack returns;
	u64 address;
	/* The last address that the trace gave, if the code alone has led on from there; or 0. */
	u64 origin;
	/* A Q element that waits for the address after it. Either is 0 if it is not known. */
	u64 q_start;
	u32 q_count;
	bool has_q;
	/* For how many more addresses fit.c reports agreement too. */
	u8 nr_watched;
	/* While it does: how the last indirect branch ended. */
	u16 watched_ending;
	u16 knows_context;
	u16 knows_address;
	/* An indirect branch was taken; unless an address comes, it went to the top of the stack. */
	u16 may_return;
	u16 nr_held;
	/* Trace on, contexts, times and events count only once an instruction follows. */
	struct packet held[MAX_HELD];
};

static inline void path_go_to(struct path *path, u64 address)
{
	path->address = address;
	path->origin = address;
	path->knows_address = true;
	path->may_return = false;
}

static inline void path_forget_address(struct path *path)
{
	path->origin = 0;
	path->knows_address = false;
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
	if (stack->is_stale)
		stack->doubtful = path->address;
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
