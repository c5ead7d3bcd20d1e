/* SPDX-License-Identifier: GPL-2.0 */
/* What the decoders share: the context in force, and the way out for events. */
#ifndef DECODE_EMITTER_H
#define DECODE_EMITTER_H

#include "decode/lookahead.h"
#include "decode/etm4/packet.h"
#include "event.h"

/* What a decoder tells the audit. */
enum finding {
	/* The code from an address led to where the trace went next, or it cannot have. */
	FOUND_AGREEMENT,
	FOUND_CONTRADICTION,
	/* A return came to an address that follows no call. */
	FOUND_STRAY_RETURN,
	/* A number of instructions in a Q element, or 0 if it has no count. */
	FOUND_UNTRACED,
	/* The trace contradicts an address that came from a stale return stack. */
	FOUND_STALE_RETURN,
	/* The path led to an address whose code is missing, or event.end branches were taken there. */
	FOUND_NO_CODE,
	FOUND_SKIPPED_BRANCHES,
	/* From here on, they concern other threads too. */
	FIRST_SHARED_FINDING,
	/* Some trace has no timestamp, and its CPU changed threads before the next one. */
	FOUND_UNTIMED_SWITCH = FIRST_SHARED_FINDING,
	/* The rest are what libopencsd met, and can get wrong. */
	FIRST_LIBRARY_FINDING,
	FOUND_SPECULATION = FIRST_LIBRARY_FINDING,
	FOUND_Q,
	FOUND_FAILED_TRANSACTION,
	FOUND_INSTRUMENTATION,
	FOUND_RESET,
	FOUND_RECENT_BRANCH,
	FOUND_RETURN_STACK_CASE,
	NR_FINDINGS,
};

struct emitter {
	/* Its context lasts from one event to the next. */
	struct event event;
	struct consumer *consumer;
	/* Takes each EVENT_FINDING; may be NULL. */
	struct consumer *audit;
	const struct capture *capture;
	/* NULL unless spaces are chosen by time. */
	struct lookahead *lookahead;
	/* NULL if the buffer has none. */
	const struct fragment *fragment;
	/* A fragment has begun, and no gap has said so yet. */
	bool owes_gap;
	bool thread_is_vmid;
	/* As source_follows_switches(). */
	bool follows_switches;
	/* The first failure. Nothing is passed on after it. */
	int ret;
};

/* Whether emit_context() would; or, if @context is NULL, emit_gap(). */
bool emitter_changes_thread(const struct emitter *emitter, u64 offset,
			    const struct packet_context *context);

void emitter_init(struct emitter *emitter, const struct capture *capture,
		  const struct trace_source *source, struct consumer *consumer);
/* Before any event of @piece. */
void emitter_enter(struct emitter *emitter, const struct piece *piece);
/* Takes the thread and the time of @piece's fragment, and sends nothing. */
void emitter_set_fragment(struct emitter *emitter, const struct piece *piece);
void emit(struct emitter *emitter, enum event_type type, u64 start, u64 value);
void emit_range(struct emitter *emitter, u64 start, u64 end, u64 count, enum ending ending);
/* Gives @event the context in force, but for its space. */
void emit_event(struct emitter *emitter, struct event *event, const struct space *space);
/* @type says why the path is not known. */
void emit_unknown_path(struct emitter *emitter, enum event_type type, u64 start, u64 value);
/* For a Q element, as in EVENT_UNTRACED. */
void emit_untraced(struct emitter *emitter, u64 start, u32 count);
void emit_finding(struct emitter *emitter, enum finding finding, u64 about);
void emit_no_code(struct emitter *emitter, u64 address);
/* After that, @count branches were traced that cannot be followed. */
void emit_skipped(struct emitter *emitter, u64 address, u64 count);
void emit_units(struct emitter *emitter, u32 mask);
/* After these three, from the packet at @offset, the space may be another. */
void emit_context(struct emitter *emitter, u64 offset, const struct packet_context *context);
void emit_exception(struct emitter *emitter, u64 offset, u64 number, u64 return_address);
void emit_gap(struct emitter *emitter, u64 offset);
/* What it would be after one of those, with the context as it is. */
const struct space *emitter_foresee_space(const struct emitter *emitter, u64 offset);

#endif
