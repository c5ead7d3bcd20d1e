/* SPDX-License-Identifier: GPL-2.0 */
/* Tells which ranges begin a call. It keeps no call stacks, which would take longer than decoding. */
#ifndef ANALYSIS_CALLS_H
#define ANALYSIS_CALLS_H

#include "decode/event.h"
#include "function.h"

#define NR_LEVELS 4

struct branch {
	u64 end;
	enum ending ending;
};

/* How the last range at each level ended. An exception leaves that of its own level alone. */
struct last_branches {
	struct branch at[NR_LEVELS];
};

static inline struct branch *last_branch_at(struct last_branches *branches,
					    const struct context *context)
{
	return &branches->at[context->level % NR_LEVELS];
}

/*
 * The thread may go on elsewhere, and come back at the function's first instruction. A jump
 * that did not lead there must not then be taken for a loop.
 */
static inline void branch_interrupt(struct branch *branch, struct functions *functions,
				    const struct event *exception)
{
	struct site site;

	if (branch->ending != JUMPS)
		return;
	site = site_look_up(functions, exception->context.space, exception->start);
	if (!site.is_entry && !site.function->is_stub)
		*branch = (struct branch){};
}

/*
 * Whether @branch, in leading to @site, made a call. A tail call counts, and a loop back to
 * the function's first instruction does not. No && or ||: nothing could predict their branches.
 */
static inline bool is_call(const struct site *site, const struct branch *branch)
{
	const struct function *function = site->function;
	bool is_no_loop = (branch->ending != JUMPS) |
			  (branch->end - site->address - 1 >= function->size);
	bool is_called = (branch->ending == CALLS) & (branch->end != site->address);
	bool is_unnamed = !(function->size | function->is_stub);

	return (site->is_entry & is_no_loop) | (is_unnamed & is_called);
}

#endif
