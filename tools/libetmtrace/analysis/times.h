/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where the time went, in function->times:
 *
 *   self      while its own instructions ran;
 *   untraced  in its calls and exceptions that the trace leaves out, asleep or not;
 *   total     those two, for it and all that it called; recursion counts once;
 *   off_cpu   while the traced kernel had switched its thread out; it is in none of the above;
 *   longest   of one call, from beginning to end.
 *
 * own_off_cpu is the part of off_cpu for which it was the innermost function of user code.
 */
#ifndef ANALYSIS_TIMES_H
#define ANALYSIS_TIMES_H

#include "stack.h"

/* The job needs times and switches. Call stacks_finish() at the end. */
struct times {
	struct stacks stacks;
	/* Over all threads, by activity. */
	u64 spent[NOT_KNOWN + 1];
	/* By stack and function: how many frames it has. */
	struct table active;
};

struct times *times_create(struct analysis *analysis);

#endif
