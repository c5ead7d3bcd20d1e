/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RECORD_RECORD_H
#define RECORD_RECORD_H

#include "session.h"

struct record_job {
	char *const *argv;
	const char *dir;
	/* NULL for every CPU that can be traced. */
	const char *cpus;
	struct sink_choice sink;
	struct request request;
	/* The request describes the whole configuration, instead of adding to the one in place. */
	bool replaces;
};

/* Traces one command, and leaves the board as it found it. */
int record(struct record_job *job);

#endif
