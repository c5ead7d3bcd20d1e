/* SPDX-License-Identifier: GPL-2.0 */
/* What the analyses of one decode share. Each takes events and computes; none prints. */
#ifndef ANALYSIS_ANALYSIS_H
#define ANALYSIS_ANALYSIS_H

#include "decode/decode.h"
#include "function.h"

/* The caller sets @job, and leaves the rest as zeros. */
struct analysis {
	struct decode_job *job;
	struct functions functions;
	/* What the user should know of the results. */
	struct strings notes;
};

/*
 * split.c: the consumer to decode into. It is @next, unless inlined functions are shown,
 * for which the job is made to give each range.
 */
struct consumer *split_at_inlines(struct analysis *analysis, struct consumer *next);

#endif
