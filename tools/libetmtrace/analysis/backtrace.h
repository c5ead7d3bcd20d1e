/* SPDX-License-Identifier: GPL-2.0 */
/* One call stack to show: what the trace has of it, and then what unwinding adds. */
#ifndef ANALYSIS_BACKTRACE_H
#define ANALYSIS_BACKTRACE_H

#include "cfi.h"
#include "stack.h"

enum step_kind {
	STEP_USER,
	STEP_KERNEL,
	STEP_SIGNAL,
	/* Calls that are not in the trace. */
	STEP_UNKNOWN,
	/* An exception, or a place where nothing could run. */
	STEP_REMARK,
};

/* A frame, as it is shown. */
struct step {
	enum step_kind kind;
	const char *name;
	/* The instruction that it had got to; or 0. */
	u64 position;
};

struct backtrace {
	struct analysis *analysis;
	const struct space *space;
	/* The innermost first. */
	LIST(struct step) steps;
	/* So many are from the trace, and the rest from the stack's memory. */
	size_t traced;
	/* The rest did not lead to where the thread began, so they may be what damage left. */
	bool is_unconfirmed;
	/* Why the outermost is not where the thread began; or NULL. */
	const char *why_short;
};

/*
 * @frames has the outermost first. If that on top is an exception, it is left
 * out unless @shows_top; otherwise the top one has got to @address.
 */
void backtrace_add_traced(struct backtrace *backtrace, const struct frame *frames, size_t depth,
			  u64 address, bool shows_top);
bool backtrace_is_whole(const struct backtrace *backtrace);
/* Adds the outer frames, if @unwound agrees with the trace on the inner ones. */
void backtrace_add_unwound(struct backtrace *backtrace, const struct unwound_stack *unwound);

#endif
