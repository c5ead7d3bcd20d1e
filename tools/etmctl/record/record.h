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
	struct sink_choice sink;
	struct request request;
	/* The request describes the whole configuration, instead of adding to the one in place. */
	bool replaces;
	bool adds_timestamps;
};

/* Makes one capture, and leaves the board as it found it. */
int record(struct record_job *job);

#endif
