/* SPDX-License-Identifier: GPL-2.0 */
/* What decoders emit and outputs consume. */
#ifndef DECODE_EVENT_H
#define DECODE_EVENT_H

#include "capture/capture.h"
#include "code/a64.h"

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
	/* The capture's history.marks.at[@value] was made, or began if it is a hold. */
	EVENT_MARK,
	/*
	 * These two come only to a job that takes tallies. A tally stands for @value runs of
	 * a range, at some time before, each after a range that ended at @from with @ending.
	 */
	EVENT_TALLY,
	/* The last range so far is in a tally. It ended at @from, with @ending. */
	EVENT_BRANCH,
	/* A TRCIT instruction at exception level @start wrote @value. */
	EVENT_INSTRUMENTATION,
	/*
	 * The next three say why the path is not known, and an EVENT_GAP follows each.
	 *
	 * A Q element: @value instructions ran from @start. Either is 0 if it is not known.
	 */
	EVENT_UNTRACED,
	/* A transaction failed, or its outcome was not traced. Its instructions are left out. */
	EVENT_TRANSACTION_FAILED,
	/* Trace ended before @value speculative elements were committed or cancelled. */
	EVENT_UNCOMMITTED,
	/* The kernel has taken the thread off its CPU. Only for a job that wants switches. */
	EVENT_SWITCHED_OUT,
	/* Only for the decoder's own audit. Finding @value is about @start. */
	EVENT_FINDING,
	NR_EVENT_TYPES,
};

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
	/* Different code ran at one address, and there is no time to tell which @space has. */
	bool is_guessed;
};

/* queue_add() copies each field by name. */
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
	 * timestamps. If the trace has none, it is when its fragment ended, or 0.
	 * It never falls within one source.
	 */
	u64 time;
	struct context context;
};

/* Whether the next range may not be what ran next. */
static inline bool breaks_flow(const struct event *event)
{
	return event->type == EVENT_GAP || event->type == EVENT_NO_CODE ||
	       event->type == EVENT_OVERFLOW || event->type == EVENT_BAD_PACKET;
}

struct consumer {
	/* Returns 0, or a failure to end the decode. */
	int (*take)(struct consumer *self, const struct event *event);
};

#endif
