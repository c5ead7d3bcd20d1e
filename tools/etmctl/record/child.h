/* SPDX-License-Identifier: GPL-2.0 */
/* The command that `record` runs, and what is learnt of it while it does. */
#ifndef RECORD_CHILD_H
#define RECORD_CHILD_H

#include <sys/types.h>

#include "capture/capture.h"

struct child {
	pid_t pid;
	const char *name;
	/* Its executable, and that alone, where it is loaded. */
	const char *path;
	struct code program;
};

/* Leaves it stopped at its first instruction, so that its addresses are known before it runs. */
int child_launch(char *const *argv, struct child *child);
int child_pin(const struct child *child, const struct numbers *cpus);
/* Lets it run to its end, passing on signals, and returns how it ended. */
const char *child_run(struct child *child);
/* Does nothing if it has ended. */
void child_kill(struct child *child);

/* mappings.c */
struct mapping {
	u64 address;
	u64 size;
	u64 offset;
	const char *path;
};

struct mappings {
	struct mapping *at;
	size_t count;
};

/* The executable ones. */
struct mappings mappings_of(pid_t pid);
void code_add_mappings(struct code *code, const struct mappings *mappings);

/* sideband.c: perf's records of the threads that a process starts, and the code that they map. */
struct sideband {
	const struct perf_event_mmap_page **at;
	size_t count;
};

void sideband_open(struct sideband *sideband, pid_t pid);
void sideband_read(const struct sideband *sideband, struct numbers *threads,
		   struct mappings *mappings);

#endif
