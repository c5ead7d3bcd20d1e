/* SPDX-License-Identifier: GPL-2.0 */
/* Each function's own instructions, calls and cycles, in function->counts. It keeps no stacks. */
#ifndef ANALYSIS_COUNTS_H
#define ANALYSIS_COUNTS_H

#include "analysis.h"

struct source_counts {
	u64 calls;
	/* What ran last, and so gets the next count of cycles; or NULL. */
	struct function *latest;
};

struct counts {
	/* It takes tallies too, but then cannot tell whose the cycles are. */
	struct consumer consumer;
	struct analysis *analysis;
	/* One for each of the capture's sources. */
	struct source_counts *sources;

	struct table threads;
	struct thread_counts *thread;
};

void counts_init(struct counts *counts, struct analysis *analysis);
/* That of its consumer, for a user that puts another in its place. */
int counts_take(struct consumer *self, const struct event *event);

static inline struct source_counts *counts_of(const struct counts *counts,
					      const struct trace_source *source)
{
	return &counts->sources[source - counts->analysis->job->capture->sources.at];
}

#endif
