/* SPDX-License-Identifier: GPL-2.0 */
/* Moving forwards and backwards through what one 64-bit process ran in user code. */
#ifndef ANALYSIS_REPLAY_H
#define ANALYSIS_REPLAY_H

#include "analysis.h"
#include "path-store.h"

/* An instruction that a thread is about to run. */
struct position {
	const struct stored_thread *thread;
	u64 range;
	u32 instruction;
};

struct replay {
	struct path_store *store;
	/* Each has at least one range. */
	LIST(struct stored_thread *) threads;
	/* The process's code, as it was at the end. What ran in other code is left out. */
	const struct space *space;
	/* Where the trace begins and ends. */
	struct position first;
	struct position last;
	/* At first, the instruction that stopped the recording, or else @last. */
	struct position now;
	/* The store could not be read, so what has been returned since means nothing. */
	bool has_failed;
};

/* replay-build.c: decodes @analysis's job, which must be of that one process. */
int replay_build(struct replay *replay, struct analysis *analysis, const struct space *space);

enum direction { BACKWARDS = -1, FORWARDS = 1 };

enum stop_reason {
	HAS_STEPPED,
	AT_BREAKPOINT,
	/* It has just crossed one. */
	AFTER_GAP,
	AT_EDGE_OF_TRACE,
};

/* Where @thread is at the present moment. One that has ended stays at its last instruction. */
struct position replay_position_of(struct replay *replay, const struct stored_thread *thread);
u64 replay_address(struct replay *replay, struct position position);
/* How many callers are known there. Sets @return_address to that of caller @depth, from 1 outermost. */
u32 replay_callers(struct replay *replay, struct position position, u32 depth, u64 *return_address);

/* Each moves the present moment. If @thread @is_alone, other threads pass breakpoints without stopping. */
enum stop_reason replay_step(struct replay *replay, const struct stored_thread *thread,
			     enum direction direction);
enum stop_reason replay_run(struct replay *replay, const struct stored_thread *thread,
			    bool is_alone, enum direction direction,
			    const struct numbers *breakpoints);

#endif
