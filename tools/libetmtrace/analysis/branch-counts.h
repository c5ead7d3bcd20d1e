/* SPDX-License-Identifier: GPL-2.0 */
/* How often each run of one binary's instructions ran, and each branch was taken. */
#ifndef ANALYSIS_BRANCH_COUNTS_H
#define ANALYSIS_BRANCH_COUNTS_H

#include "analysis.h"
#include "binary.h"

struct branch_counts {
	struct consumer consumer;
	struct analysis *analysis;
	struct binary *binary;
	u64 base;
	/* BOLT counts the edges within a run, so one that falls through must reach the next block. */
	bool runs_overlap;
	struct table runs;
	struct table branches;
	/* The branch that the last range took, if any. */
	bool has_branch;
	u64 branch;
	const struct trace_source *source;
};

/* Addresses are as linked, or 0 for one that is not in the binary. */
struct counted_pair {
	u64 first;
	u64 second;
	u64 count;
};

struct counted_pairs {
	struct counted_pair *at;
	size_t count;
};

/* Give its consumer every event. It takes tallies too, unless runs overlap. */
struct branch_counts *branch_counts_create(struct analysis *analysis, struct binary *binary);
/* The first and last instruction of each run, in order. */
struct counted_pairs counted_runs(const struct branch_counts *counts);
/* Where each branch is and where it led, in order. */
struct counted_pairs counted_branches(const struct branch_counts *counts);

#endif
