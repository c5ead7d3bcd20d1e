/* SPDX-License-Identifier: GPL-2.0 */
/* What `calls` and `instructions` share: headings, the time column, and remarks in brackets. */
#ifndef OUTPUT_LISTING_H
#define OUTPUT_LISTING_H

#include "analysis/stack.h"
#include "output.h"

struct listing {
	struct output *output;
	bool names_threads;
	/* Otherwise each source gets a heading in its turn, even if it has no line. */
	bool skips_sources;
	/* Of what some lines have between the time and the text. */
	size_t columns_width;
	/* Whose the last line was. */
	const struct trace_source *source;
	u32 thread;
	const char *name;
	struct table titles;
};

/* Says so if the CPU, the thread or its name is not that of the last line. */
void listing_turn_to(struct listing *listing, const struct context *context, u64 time);
void listing_begin_line(const struct listing *listing, u64 time, size_t depth);
/* The same in two parts, for a line that has the columns. */
void listing_write_time(const struct listing *listing, u64 time);
void listing_indent(const struct listing *listing, size_t depth);
/* Whether it is a mark, a unit's event or a loss. */
bool is_remark(const struct event *event);
void write_remark(struct output *output, const struct event *event);
void listing_end(const struct listing *listing);

#endif
