/* SPDX-License-Identifier: GPL-2.0 */
/* What the formats share. Each consumes events, and writes to its output's writer. */
#ifndef OUTPUT_OUTPUT_H
#define OUTPUT_OUTPUT_H

#include "analysis/analysis.h"
#include "analysis/binary.h"
#include "analysis/window.h"
#include "decode/select.h"
#include "excerpt.h"
#include "sums.h"
#include "writer.h"

enum weight { BY_INSTRUCTIONS, BY_TIME, BY_CYCLES };

/* Each is for one format, and has the name of its flag. */
struct format_options {
	u64 last;
	u64 top;
	bool omits_times;
	bool shows_durations;
	/* May be NULL. */
	const char *within;
	enum weight weight;
	const char *function;
	bool is_json;
};

/* One run of a format. */
struct output {
	struct capture *capture;
	struct selection selection;
	struct decode_job job;
	struct analysis analysis;
	/* Whether events come with the trace's times. */
	bool has_times;
	bool has_cycles;
	struct format_options options;
	struct excerpt excerpt;
	/* Of --call; its function is NULL without. */
	struct chosen_call call;
	/* Of --binary. */
	struct binary binary;
	/* What is known to be missing, once decoding is over. */
	struct strings losses;
	/* How many of the job's sources have had a heading. */
	size_t headings;
	/* The names of units' events, escaped. */
	struct table event_names;
	/* If it is not NULL, the format adds to these instead of writing. */
	struct sums *sums;
	struct writer writer;
};

static inline struct output *output_of(const struct analysis *analysis)
{
	return container_of(analysis, struct output, analysis);
}

/* Since the recording began, if the capture has a clock. */
static inline u64 time_since_start(const struct output *output, u64 time)
{
	const struct clock *clock = &output->capture->clock;

	return clock->rate ? time - min_t(u64, time, clock->start) : time;
}

struct output_format {
	const char *name;
	/* Returns NULL if it fails. */
	struct consumer *(*begin)(struct output *output);
	/* May be NULL. It is not called if nothing was decoded. */
	int (*end)(struct consumer *consumer);
	/* If it is not made from events, this takes the place of the two above. */
	int (*write_all)(struct output *output);
	/* NULL if it cannot add up several captures. */
	void (*write_sums)(struct writer *out, struct sum_list sums);
	/* It prints only at the end. */
	bool is_report;
	/* It takes the sources in order of time, if they have times. */
	bool is_timeline;
	/* Scripts go through every trace ID with it, so one that has no trace is no error. */
	bool takes_idle_id;
	bool needs_binary;
	/* It is for programs to read. */
	bool keeps_linkage_names;
	/* If it writes a folder: the contents of "metadata". Its output becomes "stream". */
	const char *metadata;
};

extern const struct output_format autofdo_format, bolt_format, calls_format, ctf_format,
	dinero_format, events_format, folded_format, instructions_format, last_format,
	latency_format, lcov_format, packets_format, perfetto_format, pftrace_format, ranges_format,
	summary_format;

/* labels.c: what several formats say alike. */

/* What unit event @event stands for, as the user typed it; or NULL. */
const char *unit_event_name(struct output *output, const struct event *event);
const struct history_entry *mark_of(const struct output *output, const struct event *event);
bool is_hold(const struct output *output, const struct event *event);
/* As in "thread 12 (sh)", with the name that it had at @time. */
const char *thread_title(const struct context *context, u64 time);
/* The heading for @source, after those of any that had no events. NULL ends the list. */
void write_headings_up_to(struct output *output, const struct trace_source *source);
/* To three digits, as in "24.1 ms". */
const char *time_text(u64 nanoseconds);
/*
 * For formats that cannot do without time: @event, at an instruction a nanosecond if need be.
 * The times in its ranges are changed in place.
 */
struct event timed_event(const struct output *output, const struct event *event, u64 *instructions);
/* Tells the user what such a format's nanoseconds are, unless they are real. */
void note_time_unit(struct output *output);

/* output.c */
/* Fails, naming those that there are, if none is called @name. NULL gives the default. */
int find_format(const char *name, const struct output_format **format);
/*
 * Decodes the selection of @output's capture to @path, or to standard output if that is NULL,
 * and tells the user of the losses. @binary is the value of --binary, or NULL.
 */
int output_run(struct output *output, const struct output_format *format, const char *binary,
	       const char *path);
/* Its steps, in order, but for opening the destination. output_begin() returns NULL if it fails. */
int output_prepare(struct output *output, const struct output_format *format, const char *binary);
/* The part of the second that narrows the job to some calls. */
int output_find_cuts(struct output *output);
struct consumer *output_begin(struct output *output, const struct output_format *format);
int output_decode(struct output *output, struct consumer *consumer, bool shows_progress);
int output_end(struct output *output, const struct output_format *format,
	       struct consumer *consumer);

struct inputs {
	struct strings paths;
	int (*load)(const struct inputs *self, const char *path, struct capture *capture);
};

/* many.c: as output_run(), for the sum of @inputs. @output has no capture. */
int output_add_up(struct output *output, const struct output_format *format, const char *binary,
		  const struct inputs *inputs, const char *path);

#endif
