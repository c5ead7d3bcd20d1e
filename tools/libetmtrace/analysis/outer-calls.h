/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The outermost calls of one function, numbered from 1 as they begin, over all threads. A call goes
 * on through a tail call, and what it calls is part of it, even if that is the same function.
 */
#ifndef ANALYSIS_OUTER_CALLS_H
#define ANALYSIS_OUTER_CALLS_H

#include "name-match.h"
#include "stack.h"

/* A thread's latest. It is the stack's data. */
struct outer_call {
	bool is_running;
	/* 0 if it was only found running. */
	u64 number;
	/* How many frames are left when it has returned. */
	size_t floor;
	u64 losses;
	/* For the user of the calls; zeros as it begins. */
	u64 began;
	bool has_gap;
	void *data;
};

struct outer_calls;

/* Its user puts this first in its own state, and calls stacks_follow() from the consumer. */
struct outer_calls {
	struct stacks stacks;
	bool (*is_the_function)(struct outer_calls *calls, const struct stack *stack,
				const struct frame *frame);
	/* Each may be NULL. The second comes only for a call that was seen to return. */
	void (*began)(struct outer_calls *calls, struct stack *stack, struct outer_call *call);
	void (*returned)(struct outer_calls *calls, struct stack *stack, struct outer_call *call);
	u64 count;

	/* For calls that are chosen by name. */
	struct name_match match;
};

/* Sets the stacks' own callbacks. With a @name, it sets @calls->is_the_function too. */
void outer_calls_init(struct outer_calls *calls, const char *name);
/* The call that @stack is in, after a step; or NULL. */
struct outer_call *outer_call_running(struct outer_calls *calls, struct stack *stack);
/* After the decode: fails, saying what there is, unless call @number was seen. */
int outer_calls_check(const struct outer_calls *calls, u64 number);

#endif
