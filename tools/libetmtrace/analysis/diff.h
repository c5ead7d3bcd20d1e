/* SPDX-License-Identifier: GPL-2.0 */
/* Compares two decodes: where their paths first part, and which functions differ most. */
#ifndef ANALYSIS_DIFF_H
#define ANALYSIS_DIFF_H

#include "backtrace.h"

enum parting {
	NEVER_PART,
	PART_AT_START,
	/* One took the branch and the other did not, or it led them to different places. */
	PART_AT_BRANCH,
	/* The paths agree for as long as both can be followed. */
	ONE_ENDS,
	ONE_IS_LOST,
	/* The next instruction is in two builds of one program. */
	BUILDS_DIFFER,
};

struct diff_side {
	/* The caller sets this. With a clock, its job must have times and switches. */
	struct analysis *analysis;
	/* It is the one that ended or lost trace; or it took the branch. */
	bool is_cause;
	bool has_other_threads;
	/* Where it went instead, or began. It has no program if that is not known. */
	struct place next;
	/* At the branch, or wherever the comparison stopped. */
	struct backtrace backtrace;
};

/* Functions are the same if their names, and their programs' names, are. */
struct function_diff {
	const char *name;
	const char *program;
	u64 calls[2];
	/* In nanoseconds, without its callees; 0 unless both have a clock. */
	u64 time[2];
};

struct diff {
	struct diff_side sides[2];
	enum parting parting;
	/* How many taken branches they have in common before that. */
	u64 common;
	struct place branch;
	bool has_times;
	LIST(struct function_diff) functions;
};

/* Decodes each side twice, and fills in the rest. */
int diff_run(struct diff *diff);

#endif
