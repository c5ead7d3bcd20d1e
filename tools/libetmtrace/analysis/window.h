/* SPDX-License-Identifier: GPL-2.0 */
/* Cuts a decode down to the calls that a capture was recorded for, or to one that the user chose. */
#ifndef ANALYSIS_WINDOW_H
#define ANALYSIS_WINDOW_H

#include "analysis.h"

/* If the capture has a call window, this decodes all of it once, and sets @job's cuts. */
int window_find_cuts(struct decode_job *job);

/* Numbered as in outer-calls.h, among those that the job decodes. */
struct chosen_call {
	const char *function;
	u64 number;
};

/* After that. It takes a decode of its own. */
int window_cut_to_call(struct analysis *analysis, const struct chosen_call *call);

#endif
