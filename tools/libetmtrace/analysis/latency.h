/* SPDX-License-Identifier: GPL-2.0 */
/* How long each call of one function took, and where the time of a few of them went. */
#ifndef ANALYSIS_LATENCY_H
#define ANALYSIS_LATENCY_H

#include "outer-calls.h"

/* The time in a function, or in one of the other things that a call can spend time on. */
struct time_part {
	const char *name;
	/* With its @parts. */
	u64 time;
	LIST(struct time_part *) parts;
};

struct timed_call {
	u64 number;
	/* In nanoseconds. */
	u64 time;
};

struct explained_call {
	struct timed_call call;
	/* The rest is filled in by the second decode. */
	u64 began;
	/* 0 if it is not known. */
	u32 thread;
	/* Its parts are its own code, each callee, the kernel, interrupts, and time off the CPU. */
	struct time_part whole;
};

struct latency {
	struct outer_calls calls;
	/* Those that were seen from beginning to end, or to a freeze, the quickest first. There is at least one. */
	LIST(struct timed_call) timed;
	/* How many more began, and were cut short or had a gap. */
	u64 untimed;
	/* The number of the call that froze the trace, and is timed only up to then; or 0. */
	u64 unfinished;
	struct explained_call median;
	/* The slowest first. */
	LIST(struct explained_call) slowest;
	/* By the part that each is in, and its name. */
	struct table parts;
};

/*
 * Times the calls by a decode of @analysis's job, which needs times and switches. Decoding it again,
 * into @latency->calls.stacks, then explains the @count slowest. Returns NULL if it fails.
 */
struct latency *latency_measure(struct analysis *analysis, const char *function, size_t count);
/* After that second decode. */
void latency_finish(struct latency *latency);
/* The least time that @percent of the calls took no more than. */
u64 latency_percentile(const struct latency *latency, unsigned int percent);
/* That of @whole's parts, which may be NULL, with the same name as @part; or NULL. */
const struct time_part *matching_part(const struct time_part *whole, const struct time_part *part);

#endif
