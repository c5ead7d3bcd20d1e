// SPDX-License-Identifier: GPL-2.0
#include "emitter.h"

static bool thread_needs_time(const struct thread *thread)
{
	return thread && (thread->namesake || thread->process->reuses_addresses);
}

bool context_needs_time(const struct capture *capture, const struct context *context)
{
	if (context->has_thread)
		return thread_needs_time(history_thread(&capture->history, context->thread, 0));
	return capture->threads.count &&
	       thread_needs_time(history_thread(&capture->history, capture->threads.at[0], 0));
}

/*
 * The last timestamp can be older than an exec or mmap that the thread has just
 * made. The next cannot be newer than its next one, since exceptions bring a timestamp.
 */
static void choose_space(struct emitter *emitter, u64 offset)
{
	const struct capture *capture = emitter->capture;
	struct context *context = &emitter->event.context;
	u64 timestamp, time = 0;

	if (emitter->scout && context_needs_time(capture, context) &&
	    scout_next_timestamp(emitter->scout, offset, &timestamp))
		time = clock_time(&capture->clock, timestamp);
	if (context->has_thread)
		context->task = history_thread(&capture->history, context->thread, time);
	context->space = capture_space(capture, context->has_thread ? context->thread : NO_THREAD,
				       time);
}

const struct space *emitter_foresee_space(const struct emitter *emitter, u64 offset)
{
	struct emitter ahead = *emitter;

	choose_space(&ahead, offset);
	return ahead.event.context.space;
}

void emitter_init(struct emitter *emitter, const struct capture *capture,
		  const struct trace_source *source, struct consumer *consumer)
{
	*emitter = (struct emitter){
		.event.context = { source, .is_a64 = source->protocol < PROTOCOL_ETM3 },
		.consumer = consumer,
		.capture = capture,
		.thread_is_vmid = source_thread_is_vmid(source),
	};
	if (source_can_tell_time(capture, source))
		list_for_each(thread, &capture->history.threads)
			if (thread_needs_time(*thread) && !emitter->scout)
				emitter->scout = scout_create(source);
	choose_space(emitter, 0);
}

static void send(struct emitter *emitter, enum event_type type, u64 start, u64 end, u64 value,
		 enum ending ending)
{
	struct event *event = &emitter->event;

	event->type = type;
	event->ending = ending;
	event->start = start;
	event->end = end;
	event->value = value;
	emitter->ret = emitter->ret ?: emitter->consumer->take(emitter->consumer, event);
}

void emit(struct emitter *emitter, enum event_type type, u64 start, u64 value)
{
	send(emitter, type, start, 0, value, FALLS_THROUGH);
}

void emit_range(struct emitter *emitter, u64 start, u64 end, u64 count, enum ending ending)
{
	send(emitter, EVENT_RANGE, start, end, count, ending);
}

void emit_event(struct emitter *emitter, struct event *event, const struct space *space)
{
	event->context = emitter->event.context;
	event->context.space = space;
	emitter->ret = emitter->ret ?: emitter->consumer->take(emitter->consumer, event);
}

void emit_units(struct emitter *emitter, u32 mask)
{
	for (; mask; mask &= mask - 1)
		emit(emitter, EVENT_UNIT, 0, __ffs64(mask));
}

static bool find_thread(const struct emitter *emitter, const struct packet_context *from,
			u32 *thread)
{
	*thread = emitter->thread_is_vmid ? from->vmid : from->id;
	return from->flags & (emitter->thread_is_vmid ? CONTEXT_HAS_VMID : CONTEXT_HAS_ID);
}

bool emitter_changes_thread(const struct emitter *emitter, const struct packet_context *from)
{
	const struct context *context = &emitter->event.context;
	u32 thread;

	return find_thread(emitter, from, &thread) &&
	       (!context->has_thread || thread != context->thread);
}

void emit_context(struct emitter *emitter, u64 offset, const struct packet_context *from)
{
	struct context *context = &emitter->event.context;
	u32 thread;

	context->level = FIELD_GET(CONTEXT_LEVEL, from->flags);
	context->is_a64 = from->flags & CONTEXT_A64;
	context->is_thumb &= !context->is_a64;
	if (from->flags & CONTEXT_HAS_VMID) {
		context->vmid = from->vmid;
		context->has_vmid = true;
	}
	if (find_thread(emitter, from, &thread)) {
		context->thread = thread;
		context->has_thread = true;
	}
	choose_space(emitter, offset);
	emit(emitter, EVENT_CONTEXT, 0, 0);
}

void emit_exception(struct emitter *emitter, u64 offset, u64 number, u64 return_address)
{
	emit(emitter, EVENT_EXCEPTION, return_address, number);
	if (emitter->scout)
		choose_space(emitter, offset);
}

void emit_gap(struct emitter *emitter, u64 offset)
{
	emit(emitter, EVENT_GAP, 0, 0);
	if (emitter->scout)
		choose_space(emitter, offset);
}
