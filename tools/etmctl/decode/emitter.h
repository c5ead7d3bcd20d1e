/* SPDX-License-Identifier: GPL-2.0 */
/* What the decoders share: the context in force, and the way out for events. */
#ifndef DECODE_EMITTER_H
#define DECODE_EMITTER_H

#include "event.h"
#include "packet.h"

/* traits.c */
enum core { CORE_A64, CORE_A32, CORE_R, CORE_M };

enum core core_of(const struct trace_source *source);
bool source_thread_is_vmid(const struct trace_source *source);
/* Whether its timestamps can be held against the capture's history. */
bool source_can_tell_time(const struct capture *capture, const struct trace_source *source);

/* scout.c: reads ahead for timestamps. */
struct scout;

struct scout *scout_create(const struct trace_source *source);
/* The first timestamp at or after @offset, which must never fall. False if there is none. */
bool scout_next_timestamp(struct scout *scout, u64 offset, u64 *timestamp);

struct emitter {
	/* Its context lasts from one event to the next. */
	struct event event;
	struct consumer *consumer;
	const struct capture *capture;
	/* NULL unless spaces are chosen by time. */
	struct scout *scout;
	bool thread_is_vmid;
	/* The first failure. Nothing is passed on after it. */
	int ret;
};

/* Whether it takes a time to tell which code the thread in @context ran. */
bool context_needs_time(const struct capture *capture, const struct context *context);

bool emitter_changes_thread(const struct emitter *emitter, const struct packet_context *context);

void emitter_init(struct emitter *emitter, const struct capture *capture,
		  const struct trace_source *source, struct consumer *consumer);
void emit(struct emitter *emitter, enum event_type type, u64 start, u64 value);
void emit_range(struct emitter *emitter, u64 start, u64 end, u64 count, enum ending ending);
/* Gives @event the context in force, but for its space. */
void emit_event(struct emitter *emitter, struct event *event, const struct space *space);
void emit_units(struct emitter *emitter, u32 mask);
/* After these three, from the packet at @offset, the space may be another. */
void emit_context(struct emitter *emitter, u64 offset, const struct packet_context *context);
void emit_exception(struct emitter *emitter, u64 offset, u64 number, u64 return_address);
void emit_gap(struct emitter *emitter, u64 offset);
/* What it would be after one of those, with the context as it is. */
const struct space *emitter_foresee_space(const struct emitter *emitter, u64 offset);

#endif
