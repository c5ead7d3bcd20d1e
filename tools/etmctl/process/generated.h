/* SPDX-License-Identifier: GPL-2.0 */
/* Code that processes make as they run: from their memory, or from their jitdump files. */
#ifndef PROCESS_GENERATED_H
#define PROCESS_GENERATED_H

#include "mapped-files.h"

struct sideband;

/* A process that has generated code. */
struct generator {
	u32 pid;
	/* When it first mapped any; or 0 if it had before the run. */
	u64 since;
	/* The copies of its memory. */
	LIST(struct program *) programs;
	/* Its jitdump file, which takes the place of those; or -1. */
	int dump;
	u64 dump_time;
};

/* It begins as zeros. */
struct generated {
	LIST(struct generator *) generators;
	LIST(struct region) regions;
	u64 bytes_kept;
};

/* generated.c. Returns false unless @area is anonymous or a jitdump. @entry has who and when. */
bool generated_take_area(struct sideband *sideband, const struct history_entry *entry,
			 const struct area *area);
/* Call it when all records up to @horizon are taken. Returns true if it must be called again. */
bool generated_keep_up(struct sideband *sideband, u64 horizon);
/* When it next has memory to copy; or ~0. */
u64 generated_next_due(const struct generated *generated);
/* Once the run is over, and the history has not yet been recalled. */
void generated_finish(struct sideband *sideband);

/* perf-map.c: gives the copies their names. @file has lines of "ADDRESS SIZE NAME". */
void perf_map_read(FILE *file, const struct generator *generator);
/* jitdump.c: adds the code in @file to the history. */
void jitdump_read(struct sideband *sideband, const struct generator *generator, struct bytes file);

#endif
