/* SPDX-License-Identifier: GPL-2.0 */
/* Decoding a capture into events. */
#ifndef DECODE_DECODE_H
#define DECODE_DECODE_H

#include "event.h"

/* What was met in one source's trace, whatever became of the events. */
struct source_stats {
	const struct trace_source *source;
	u64 bytes;
	/* Of the events that were passed on. */
	u64 count[NR_EVENT_TYPES];
	u64 instructions;
	u64 first_without_code;
	/* Of the EVENT_NO_CODEs and EVENT_OVERFLOWs, how many are explained elsewhere. */
	u64 in_named_files;
	u64 fragment_losses;
	/* User code was missing for a thread that the history does not have. */
	bool has_unknown_thread;
	/* A thread that was not asked for ran there. */
	bool has_other_threads;
	/* Threads ran different code at one address, and there was no time to tell which. */
	bool guessed_code;
	/* What its buffer holds under trace IDs that no source has. */
	u64 stray_bytes;
	struct numbers stray_ids;
	/* How many of its buffer's zstd frames would not expand, and why the last did not. */
	u64 damaged_frames;
	const char *frame_fault;
};

#define MAX_JOBS 32

struct decoder_ops;

/* Ours covers only A64, and is far quicker. libopencsd covers every family. */
extern const struct decoder_ops native_decoder, opencsd_decoder;

struct progress {
	/* Called after each piece, with counts of the buffers' bytes. */
	void (*update)(struct progress *self, u64 done, u64 total);
};

/* Which parts of a capture lie in its call window. analysis/window.c works them out. */
struct cuts {
	/* For each of the capture's sources: the steps at which the window opens and closes. */
	struct numbers *edges;
	/* What the user should know of them; or NULL. */
	const char *doubt;
};

/* Ranges and exceptions are steps. Each source numbers them from 0, whoever made them. */
static inline bool is_step(const struct event *event)
{
	return event->type == EVENT_RANGE || event->type == EVENT_EXCEPTION;
}

/* The caller fills it in, and zeros ask for the least. It must outlast the decode. */
struct decode_job {
	const struct capture *capture;
	/* The sources to decode. Set each one's @source; the rest is filled in. */
	LIST(struct source_stats) sources;
	/* Only these threads, if there are any. */
	struct numbers threads;
	/* If it is not 0: where several threads had one of those IDs, only this process's. */
	u32 pid;
	/* May be NULL. */
	const struct cuts *cuts;
	/* Merges the sources by time, instead of taking each in turn. */
	bool in_time_order;
	/* But a source keeps its turn from one range to the next. Each thread is still in order. */
	bool interleaves_loosely;
	/* Fills in event.time, and places the marks. Implied by @in_time_order. */
	bool wants_times;
	bool wants_switches;
	/* Marks of other threads than @threads are left out too. */
	bool filters_marks;
	/* What the consumer can do with. It must still take plain ranges. */
	enum detail detail;
	/* The consumer stores each step's events, so a step should have few. */
	bool in_small_steps;
	/* NULL for the first that covers each source. */
	const struct decoder_ops *decoder;
	/* How many threads decode; 0 for one on each core. The consumer is called by only one. */
	unsigned int jobs;
	/* May be NULL. */
	struct progress *progress;
	/* Filled in: what the decoders found missing or wrong, in words, for decode_losses(). */
	struct strings findings;
};

/* NULL if none has that name. */
const struct decoder_ops *decoder_named(const char *name);

/* Gives @consumer every event. Damaged trace is a loss, and no failure. */
int decode(struct decode_job *job, struct consumer *consumer);

/* The same, a step at a time. The current arena ends it if the caller does not. */
struct decoding;

struct decoding *decode_begin(struct decode_job *job, struct consumer *consumer);
/* Passes on some events, or none. Returns 1 to go on; 0 at the end; or a failure, which ends it too. */
int decode_step(struct decoding *decoding);
/* Takes them all. */
int decode_steps(struct decoding *decoding);
/* Completes the job's stats and findings. */
void decode_end(struct decoding *decoding);

/*
 * seek.c: leaves to @source's decodes little more than the trace from time @from to @to, which
 * may be 0 and ~0. It needs timestamps and a clock.
 */
void source_seek(struct trace_source *source, const struct clock *clock, u64 from, u64 to);

/* losses.c: afterwards, each loss of the decode in words, starting with where it was. */
struct strings decode_losses(const struct decode_job *job);
/* The same, after those that the capture itself knows of. */
struct strings all_losses(const struct decode_job *job);

/*
 * dump/: instead of capture_read(), for a file of bare trace from a @core such as "cortex-a53".
 * @code_files are for space_add_files().
 */
int dump_read(const char *path, const char *core, const struct strings *code_files,
	      struct capture *capture);

static inline bool job_can_tell_time(const struct decode_job *job)
{
	list_for_each(stats, &job->sources)
		if (!source_can_tell_time(job->capture, stats->source))
			return false;
	return true;
}

#endif
