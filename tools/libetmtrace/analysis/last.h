/* SPDX-License-Identifier: GPL-2.0 */
/* How a trace ended: at a flight recording's freeze, or else at its last instruction. */
#ifndef ANALYSIS_LAST_H
#define ANALYSIS_LAST_H

#include "backtrace.h"
#include "branch.h"

struct call {
	struct context context;
	const struct function *function;
	size_t depth;
	u64 time;
};

/* How things stood at one instruction. */
struct scene {
	struct context context;
	u64 address;
	/* The oldest first. */
	struct call *calls;
	size_t call_count;
	struct frame *frames;
	size_t depth;
	struct recent_branches branches;
};

struct last {
	struct stacks stacks;
	/* NULL unless the recording was stopped by what it waited for. */
	const struct freeze *freeze;
	/* Call number N is at N % @ring_size. */
	struct call *ring;
	size_t ring_size;
	u64 call_count;
	/* In user code, and in the kernel. */
	struct recent_branches branches[2];
	/* The latest range that matters, and its stack unless the scene has that already. */
	struct event range;
	const struct stack *stack;
	u64 first_time;
	bool is_hit;
	struct scene scene;
};

/* Give its consumer every event, and then call last_finish(). It keeps @calls calls. */
struct last *last_create(struct analysis *analysis, size_t calls);
void last_finish(struct last *last);

/* The next three need a scene that has frames. */

/* The fault that the scene ends in; or NULL. */
const struct frame *final_fault(const struct last *last);
/* The branch that led astray, to @fault at @address; or NULL. */
const struct taken_branch *wild_jump_to(const struct scene *scene, const struct frame *fault,
					u64 address);
/* @jump is that branch, or NULL. */
struct backtrace last_backtrace(const struct last *last, const struct taken_branch *jump);
/* For a freeze that has registers, and is not in the trace: from the copy of the stack alone. */
struct backtrace last_backtrace_of_miss(const struct last *last);

#endif
