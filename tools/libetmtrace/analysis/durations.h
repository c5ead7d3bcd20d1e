/* SPDX-License-Identifier: GPL-2.0 */
/* How long each frame lasted, known before it is reached: a decode of its own finds out. */
#ifndef ANALYSIS_DURATIONS_H
#define ANALYSIS_DURATIONS_H

#include "stack.h"

struct duration {
	u64 began;
	u64 ended;
	u64 cycles;
	/* Otherwise it lasted at least this long. */
	u32 is_whole;
	/* Trace was lost meanwhile, so it may have ended unseen before @ended. */
	u32 spans_loss;
};

struct durations;

/* Decodes @analysis's job, and leaves both as they were. Returns NULL if it fails. */
struct durations *durations_measure(const struct analysis *analysis);
/* That of the next frame, in the order in which the stacks enter them. */
struct duration durations_next(struct durations *durations);

#endif
