/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Line, branch and function coverage. A line ran as often as the instruction of it that ran most.
 */
#ifndef ANALYSIS_COVERAGE_H
#define ANALYSIS_COVERAGE_H

#include "analysis.h"
#include "binary.h"

struct coverage {
	/* It takes tallies too. */
	struct consumer consumer;
	struct analysis *analysis;
	struct binary *binary;
	/* For each program and address, by how much the count of runs changes there. */
	struct table steps;
	/* For each program, the calls of the function at each address. */
	struct table calls;
	/* For each program, how often the branch at each address jumped. */
	struct table jumps;
	/* Those that ran. */
	LIST(struct program *) programs;
	struct table seen;
	struct table threads;
	/* Whether trace of user code has ever broken off other than at an exception. */
	bool has_holes;
};

/* In the order that a file's records have. */
enum coverage_kind { COVERED_FUNCTION, COVERED_BRANCH, COVERED_LINE };

struct coverage_record {
	const char *path;
	enum coverage_kind kind;
	unsigned int line;
	/* Of a function. */
	const char *name;
	/* Of a branch: its place among the conditional branches of its line, by address. */
	u64 branch;
	/* How often it was called or ran, and how often a branch was taken. */
	u64 count;
	u64 taken;
};

struct coverage_records {
	struct coverage_record *at;
	size_t count;
};

/* Give its consumer every event. If @binary has a program, only that is covered. */
struct coverage *coverage_create(struct analysis *analysis, struct binary *binary);
/*
 * For one of @coverage's programs: by file, kind and line, with one record for each line. There
 * are none if the program has no DWARF.
 */
struct coverage_records coverage_of(struct coverage *coverage, struct program *program);
/* Puts them in that order. */
void coverage_sort(struct coverage_records *records);
/* Why the counts are too low; NULL if the trace has all that ran, as far as can be told. */
const char *why_partial(const struct coverage *coverage, bool has_losses);

#endif
