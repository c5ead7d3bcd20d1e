/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Users of the board, all at once. Each is a process with a seeded list of steps; only how they
 * interleave differs from run to run. Any step may be refused, but none may upset the kernel.
 */
#ifndef SELFTESTS_STORM_H
#define SELFTESTS_STORM_H

#include "board.h"

#define PICK(seed, array) ((array)[seeded(seed, ARRAY_SIZE(array))])

struct storm_user {
	const char *name;
	/* Returns how much of what it asked for it got. */
	unsigned int (*step)(unsigned int *seed);
};

struct storm_score {
	unsigned int steps;
	unsigned int successes;
};

/* Until each has taken @rounds steps. Returns a score for each, or fails the case if one fails. */
const struct storm_score *run_storm(const struct storm_user *users, size_t count, unsigned int seed,
				    unsigned int rounds);

/* The rest is for steps. */
int any_cpu(unsigned int *seed);

/* How many writes were accepted, and how many runs they began. */
struct random_writes {
	unsigned int writes;
	unsigned int runs;
};

/* Reads and writes the units' files, and then stops and resets them. */
struct random_writes write_at_random(unsigned int *seed);
/* The other users keep our driver in use, so this waits a while for a gap. */
bool try_to_unload(void);

#endif
