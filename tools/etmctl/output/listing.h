/* SPDX-License-Identifier: GPL-2.0 */
/* What `calls` and `instructions` share: headings, the time column, and remarks in brackets. */
#ifndef OUTPUT_LISTING_H
#define OUTPUT_LISTING_H

#include "stack.h"

struct listing {
	struct output *output;
	bool names_threads;
	/* Otherwise each source gets a heading in its turn, even if it has no line. */
	bool skips_sources;
	/* Whose the last line was. */
	const struct trace_source *source;
	u32 thread;
	struct table titles;
};

/* Says so if the CPU or the thread is not that of the last line. */
void listing_turn_to(struct listing *listing, const struct context *context, u64 time);
void listing_begin_line(const struct listing *listing, u64 time, size_t depth);
/* Whether it is a mark, a unit's event or a loss. */
bool is_remark(const struct event *event);
void put_remark(const struct output *output, const struct event *event);
void listing_end(const struct listing *listing);

#endif
