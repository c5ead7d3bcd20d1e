/* SPDX-License-Identifier: GPL-2.0 */
/* What decoders emit and outputs consume. */
#ifndef DECODE_EVENT_H
#define DECODE_EVENT_H

#include "capture/capture.h"
#include "code/instructions.h"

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
	/*
	 * Only for a job that takes batches: @value ranges in a row, at @ranges, which a
	 * stage may change. They have @end instructions in all, and stand for @from plain ranges.
	 * @time is the first one's, and @ending the last one's.
	 */
	EVENT_RANGES,
	/* Only for the decoder's own audit. Finding @value is about @start. */
	EVENT_FINDING,
	NR_EVENT_TYPES,
};

/* How little a consumer can do with, and so how quick the decode can be. */
enum detail {
	EACH_RANGE,
	/* It takes EVENT_RANGES too. */
	BATCHED_RANGES,
	/* And it cares only which function runs, so ranges may be joined. */
	JOINED_RANGES,
	/* It only adds ranges up, so they may come as tallies, with no timestamps or cycles. */
	TALLIES,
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

static inline enum instruction_set instruction_set_of(const struct context *context)
{
	return context->is_a64 ? A64 : context->is_thumb ? T32 : A32;
}

/* An address in the instruction that ends at @end, even if that is of the other 32-bit set. */
static inline u64 just_before(const struct context *context, u64 end)
{
	return end - (context->is_a64 ? INSTRUCTION_SIZE : THUMB_SIZE);
}

/*
 * One or more ranges of A64 code in one function, with no call or return between them, and no
 * wait in them. Before any other event, the last is not joined on, and so has its own time.
 */
struct range {
	/* Of the first. */
	u64 start;
	u64 time;
	/* Of the last. */
	u64 end;
	u32 instructions;
	u16 joined;
	/* How many of the instructions are the last one's; 0 if that is not known. */
	u8 last;
	enum ending ending;
};

/* queue_add() copies each field by name. */
struct event {
	enum event_type type;
	enum ending ending;
	union {
		u64 start;
		struct range *ranges;
	};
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

/* For code that takes only plain ranges. It cannot go by the addresses between. */
static inline struct event event_of_range(const struct event *ranges, const struct range *range)
{
	return (struct event){
		.type = EVENT_RANGE,
		.ending = range->ending,
		.start = range->start,
		.end = range->end,
		.value = range->instructions,
		.time = range->time,
		.context = ranges->context,
	};
}

/* Takes the last of the ranges that @range joins out of it. */
static inline struct range range_split(struct range *range)
{
	struct range last = *range;

	last.start = range->end - (u64)range->last * INSTRUCTION_SIZE;
	last.instructions = range->last;
	last.joined = 1;
	range->end = last.start;
	range->ending = FALLS_THROUGH;
	range->instructions -= range->last;
	range->joined--;
	range->last = 0;
	return last;
}

/* Takes the first @count of the ranges out of @event, as an event of their own. */
static inline struct event ranges_take(struct event *event, size_t count)
{
	struct event first = *event;

	if (count < event->value) {
		first.value = count;
		first.end = first.from = 0;
		for (size_t i = 0; i < count; i++) {
			first.end += first.ranges[i].instructions;
			first.from += first.ranges[i].joined;
		}
		first.ending = first.ranges[count - 1].ending;
		event->time = first.ranges[count].time;
	}
	event->ranges += count;
	event->value -= count;
	event->end -= first.end;
	event->from -= first.from;
	return first;
}

#define for_each_range(each, event) \
	for (struct range *each = (event)->ranges; each < (event)->ranges + (event)->value; each++)

static inline bool is_range(const struct event *event)
{
	return event->type == EVENT_RANGE || event->type == EVENT_RANGES;
}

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
