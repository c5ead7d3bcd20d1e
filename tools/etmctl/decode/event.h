/* SPDX-License-Identifier: GPL-2.0 */
/* What decoders emit and outputs consume. */
#ifndef DECODE_EVENT_H
#define DECODE_EVENT_H

#include "capture/capture.h"

enum event_type {
	/* Instructions ran from @start up to, but not including, @end. */
	EVENT_RANGE,
	/* Exception @value was taken; it would return to @start. */
	EVENT_EXCEPTION,
	EVENT_CONTEXT,
	/* Trace resumes after filters, or a power-down, left something out. */
	EVENT_GAP,
	EVENT_OVERFLOW,
	EVENT_BAD_PACKET,
	/* The capture has no code for @start, so the path is lost until the next address. */
	EVENT_NO_CODE,
	EVENT_TIMESTAMP,
	EVENT_CYCLES,
	/* The unit's event number @value happened. */
	EVENT_UNIT,
	/* The capture's history.marks.at[@value] was made. */
	EVENT_MARK,
	/*
	 * These two come only to a job that takes tallies. A tally stands for @value runs of
	 * a range, at some time before, each after a range that ended at @from with @ending.
	 */
	EVENT_TALLY,
	/* The last range so far is in a tally. It ended at @from, with @ending. */
	EVENT_BRANCH,
	NR_EVENT_TYPES,
};

/* In ETMv4 and ETE, on cores that run Linux. */
enum exception_number {
	EXCEPTION_CALL = 2,
	EXCEPTION_TRAP = 3,
	EXCEPTION_ALIGNMENT = 10,
	EXCEPTION_INSTRUCTION_FAULT = 11,
	EXCEPTION_DATA_FAULT = 12,
	EXCEPTION_IRQ = 14,
};

/* How a range ends. */
enum ending { FALLS_THROUGH, JUMPS, CALLS, RETURNS, RETURNS_FROM_EXCEPTION };

struct context {
	const struct trace_source *source;
	/* Never NULL. What an address means changes only when this pointer does. */
	const struct space *space;
	/* What the capture's history knows of @thread; or NULL. */
	const struct thread *task;
	/* Linux's thread ID, whether it came as a context ID or, at EL2, as a VMID. */
	u32 thread;
	u32 vmid;
	u8 level;
	bool has_thread;
	bool has_vmid;
	/* Otherwise A32 or T32, whose instructions are not all INSTRUCTION_SIZE long. */
	bool is_a64;
	bool is_thumb;
};

struct event {
	enum event_type type;
	enum ending ending;
	u64 start;
	u64 end;
	u64 from;
	/* For a range, how many instructions. */
	u64 value;
	/*
	 * When it began: nanoseconds if the capture's clock has a rate, else bare
	 * timestamps, or 0 if the trace has none. It never falls within one source.
	 */
	u64 time;
	struct context context;
};

struct consumer {
	/* Returns 0, or a failure to end the decode. */
	int (*take)(struct consumer *self, const struct event *event);
};

/* What was met in one source's trace, whatever became of the events. */
struct census {
	const struct trace_source *source;
	u64 bytes;
	/* Of the events that were passed on. */
	u64 count[NR_EVENT_TYPES];
	u64 instructions;
	u64 first_without_code;
	/* Threads ran different code at one address, and there was no time to tell which. */
	bool guessed_code;
	/* What its buffer holds under trace IDs that no source has. */
	u64 stray_bytes;
	struct numbers stray_ids;
};

/* Left to itself, decode() uses libopencsd only for what our own decoder does not cover. */
enum decoder_choice { DECODER_AUTO, DECODER_NATIVE, DECODER_OPENCSD };

#define MAX_JOBS 32

struct decode_job {
	const struct capture *capture;
	/* The sources to decode. Set each one's @source; the rest is filled in. */
	LIST(struct census) sources;
	/* Only these threads, if there are any. */
	struct numbers threads;
	/* Merges the sources by time, instead of taking each in turn. */
	bool in_time_order;
	/* Fills in event.time, and places the marks. Implied by @in_time_order. */
	bool wants_times;
	/* Marks of other threads than @threads are left out too. */
	bool filters_marks;
	/* The consumer only adds ranges up, so they may come as tallies, which is much quicker. */
	bool takes_tallies;
	enum decoder_choice decoder;
	/* How many threads decode; 0 for one on each core. The consumer is called by only one. */
	unsigned int jobs;
	/* On standard error. */
	bool shows_progress;
};

/* decode.c */
int decode(struct decode_job *job, struct consumer *consumer);
/* The values of --decoder and --jobs, either of which may be NULL. */
int decode_parse_flags(struct decode_job *job, const char *decoder, const char *jobs);

/* losses.c: after decode(), each loss in words, starting with where it was. */
struct strings decode_losses(const struct decode_job *job);

/* listing.c: instead of decode(). Of the census it fills in only the bytes. */
int list_packets(struct decode_job *job, FILE *out);

/* traits.c */
bool source_has_times(const struct trace_source *source);
bool source_has_threads(const struct trace_source *source);

/* dump.c: instead of capture_read(), for a file of formatter frames from a @core. */
int dump_read(const char *path, const char *core, const struct strings *images,
	      struct capture *capture);

#endif
