/* SPDX-License-Identifier: GPL-2.0 */
/* One run of `etmctl record`. */
#ifndef RECORD_RECORD_H
#define RECORD_RECORD_H

#include "session/session.h"

struct record_job {
	/* A command, or else a process, or else the whole system. */
	char *const *argv;
	u64 pid;
	const char *dir;
	/* NULL for every CPU that can be traced. */
	const char *cpus;
	/* In nanoseconds; 0 for no limit. */
	u64 duration;
	/* In bytes of trace; ~0 for no limit. */
	u64 max_size;
	struct strings stop_on;
	/* Which time that one of their places or marks comes counts; 0 for the first. */
	u64 nth;
	/* For --slower-than. The function is NULL without it. */
	struct {
		const char *function;
		/* As typed, and in nanoseconds. */
		const char *text;
		u64 time;
	} limit;
	/* How many captures to make, in numbered folders inside @dir; 0 for one, in @dir itself. */
	u64 keep;
	struct sink_choice sink;
	struct request request;
	/* The request describes the whole configuration, instead of adding to the one in place. */
	bool replaces;
	bool adds_timestamps;
};

static inline bool job_awaits_freeze(const struct record_job *job)
{
	return job->stop_on.count || job->limit.function;
}

/* Whether a --stop-on is neither a place nor a mark. */
bool condition_is_event(const char *text);
/* Makes its captures, and leaves the board as it found it. */
int record(const struct record_job *job);

#endif
