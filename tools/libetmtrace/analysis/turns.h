/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One thread's path, as the branches that it takes. That is the same wherever its code is loaded, and
 * however often it is interrupted: what runs inside an exception or a signal handler is left out.
 */
#ifndef ANALYSIS_TURNS_H
#define ANALYSIS_TURNS_H

#include "stack.h"

/* Where an instruction is, in a way that holds for any run of the same programs. */
struct linked_address {
	const struct program *program;
	u64 address;
};

struct turn {
	/* Trace is missing here, so the rest means nothing. */
	bool is_loss;
	/* The end of the branch. The first turn has none: it only says where the path begins. */
	struct linked_address from;
	struct linked_address to;
};

/* The caller sets @stacks.analysis and @take, and leaves the rest as zeros. */
struct turns {
	struct stacks stacks;
	/* Either may be NULL. The second comes for each range of the path, after its turn. */
	void (*take)(struct turns *turns, const struct turn *turn);
	void (*reach)(struct turns *turns, const struct stack *stack, const struct event *range);
	u64 count;
	/* Other threads ran too, at the path's exception level. */
	bool has_other_threads;

	/* That of the first range. The path keeps to its thread, level and interruptions. */
	const struct stack *stack;
	u8 level;
	size_t interruptions;
	u64 losses;
	bool lacks_code;
	/* Of the last range, as it ran and as linked. */
	u64 end;
	struct linked_address from;
};

/* It also counts every thread's calls, in function->counts. */
struct consumer *turns_begin(struct turns *turns);

#endif
