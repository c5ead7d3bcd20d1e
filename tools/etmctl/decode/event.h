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
	EVENT_MARK,
	NR_EVENT_TYPES,
};

/* How a range ends. */
enum ending { FALLS_THROUGH, JUMPS, CALLS, RETURNS, RETURNS_FROM_EXCEPTION };

struct context {
	u32 thread;
	u32 vmid;
	u8 level;
	bool has_thread;
	bool has_vmid;
};

struct event {
	enum event_type type;
	struct context context;
	u64 start;
	u64 end;
	/* For a range, how many instructions. */
	u64 value;
	enum ending ending;
};

struct consumer {
	/* Returns 0, or a failure to end the decode. */
	int (*take)(struct consumer *self, const struct event *event);
};

/* opencsd.c */
int decode_source(const struct trace_source *source, const struct code *code,
		  struct consumer *consumer);

/* trim.c: passes on only @threads, if any, and only what lies between start and stop points. */
struct consumer *trim_events(const struct trace_source *source, const struct numbers *threads,
			     struct consumer *next);

#endif
