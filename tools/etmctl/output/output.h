/* SPDX-License-Identifier: GPL-2.0 */
/* What the formats share. Each consumes events, and writes to standard output through put.h. */
#ifndef OUTPUT_OUTPUT_H
#define OUTPUT_OUTPUT_H

#include "decode/event.h"
#include "function.h"
#include "put.h"

/* One run of a format. */
struct output {
	const struct capture *capture;
	struct decode_job job;
	/* Whether events come with the trace's times. */
	bool has_times;
	/* Of --binary; NULL without it. */
	struct program *binary;
	/* Of is_in_binary(), for each program. */
	struct table verdicts;
	/* Of --last. */
	size_t last;
	struct functions functions;
	/* What is known to be missing, once decoding is over. */
	struct strings losses;
	/* What else the user should know. */
	struct strings notes;
	/* How many of the job's sources have had a heading. */
	size_t headings;
};

enum binary_use { TAKES_NO_BINARY, TAKES_BINARY, NEEDS_BINARY };

struct output_format {
	const char *name;
	/* Returns NULL if it fails. */
	struct consumer *(*begin)(struct output *output);
	/* May be NULL. It is not called if nothing was decoded. */
	int (*end)(struct consumer *consumer);
	/* It prints only at the end. */
	bool is_report;
	/* It takes the sources in order of time, if they have times. */
	bool is_timeline;
	enum binary_use binary_use;
	/* If it writes a folder: the contents of "metadata". Its output becomes "stream". */
	const char *metadata;
};

extern const struct output_format autofdo_format, bolt_format, calls_format, ctf_format,
	dinero_format, events_format, folded_format, instructions_format, last_format, lcov_format,
	perfetto_format, ranges_format, summary_format;

/* Whether the next range may not be what ran next. */
static inline bool breaks_flow(const struct event *event)
{
	return event->type == EVENT_GAP || event->type == EVENT_NO_CODE ||
	       event->type == EVENT_OVERFLOW || event->type == EVENT_BAD_PACKET;
}

/* words.c: what several formats say alike. */

/* As in "irq". For a number with no name it allocates, so keep the result. */
const char *exception_name(const struct event *exception);
/* What unit event @event stands for, as the user typed it; or NULL. */
const char *unit_event_name(const struct event *event);
const struct deed *mark_of(const struct output *output, const struct event *event);
/* As in "thread 12 (sh)". */
const char *thread_title(const struct context *context);
/* The heading for @source, after those of any that had no events. NULL ends the list. */
void put_headings_up_to(struct output *output, const struct trace_source *source);
/* Since the recording began, if the capture has a clock. */
u64 time_since_start(const struct output *output, u64 time);
/* A column of TIME_WIDTH: seconds if the capture has a clock, else bare timestamps. */
void put_time(const struct output *output, u64 time);
#define TIME_WIDTH 14
/* For formats that cannot do without time: @event, at an instruction a nanosecond if need be. */
struct event timed_event(const struct output *output, const struct event *event, u64 *instructions);
/* Tells the user what such a format's nanoseconds are, unless they are real. */
void note_time_unit(struct output *output);
/* As escape(), but with each name worked out once. */
const char *escaped_name(const char *name);

/* binary.c */
/* @name is a file here, or else the name of one of the capture's programs. */
int find_binary(const struct capture *capture, const char *name, struct program **binary);
bool is_in_binary(struct output *output, const struct function *function);
int fail_for_idle_binary(const struct output *output);

/* destination.c: sends standard output to a new file, which takes its name only once it is whole. */
int destination_open(const char *path);
/* Keeps the file if @ret is 0, and removes it otherwise. Returns the outcome. */
int destination_close(int ret);
/* The same for a folder of two files, of which standard output is "stream". */
int destination_open_folder(const char *dir);
int destination_close_folder(const char *dir, const char *metadata, int ret);

#endif
