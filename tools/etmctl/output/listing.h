/* SPDX-License-Identifier: GPL-2.0 */
/* What `calls` and `instructions` share: headings, the time column, and remarks in brackets. */
#ifndef OUTPUT_LISTING_H
#define OUTPUT_LISTING_H

#include "analysis/stack.h"
#include "output.h"

/* A time is in seconds if the capture has a clock, and otherwise a bare timestamp. */
#define TIME_WIDTH	14
#define LOWER_LIMIT	100000000
#define MAX_DEPTH_SHOWN 100

/* A time's column, as two words in the order of memory. The lower overlaps the upper's end. */
struct time_text {
	u64 upper;
	u64 lower;
};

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
	/* The upper digits of the last time, which seldom change, and their text or 0. */
	u64 upper;
	u64 upper_text;
};

/* Says so if the CPU, the thread or its name is not that of the last line. */
void listing_turn_to(struct listing *listing, const struct context *context, u64 time);
/* Whether it is a mark, a unit's event or a loss. */
bool is_remark(const struct event *event);
void write_remark(struct output *output, const struct event *event);
void listing_end(const struct listing *listing);

/* For the next two. */
bool listing_set_upper(struct listing *listing, u64 upper);
void listing_write_any_time(struct listing *listing, u64 time);

/* Returns false for the few times that are too long, or too short, to be made so quickly. */
static inline bool listing_time_text(struct listing *listing, u64 time, struct time_text *text)
{
	time = time_since_start(listing->output, time);
	if ((time / LOWER_LIMIT != listing->upper || !listing->upper_text) &&
	    !listing_set_upper(listing, time / LOWER_LIMIT))
		return false;
	text->upper = listing->upper_text;
	text->lower = decimal_digits(time % LOWER_LIMIT);
	return true;
}

static inline void put_time_text(char *at, struct time_text text)
{
	memcpy(at, &text.upper, sizeof(text.upper));
	memcpy(at + TIME_WIDTH - sizeof(text.lower), &text.lower, sizeof(text.lower));
}

/* Writes nothing if the trace has no times. */
static inline void listing_write_time(struct listing *listing, u64 time)
{
	struct writer *out = &listing->output->writer;
	struct time_text text;

	if (!listing->output->has_times)
		return;
	if (listing_time_text(listing, time, &text)) {
		put_time_text(write_room(out, TIME_WIDTH), text);
		out->used += TIME_WIDTH;
	} else {
		listing_write_any_time(listing, time);
	}
}

static inline size_t indentation(size_t depth)
{
	return 2 + 2 * min_t(size_t, depth, MAX_DEPTH_SHOWN);
}

/* For a line that has nothing in the columns. */
static inline void listing_begin_line(struct listing *listing, u64 time, size_t depth)
{
	listing_write_time(listing, time);
	write_spaces(&listing->output->writer, listing->columns_width + indentation(depth));
}

#endif
