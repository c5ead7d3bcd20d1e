// SPDX-License-Identifier: GPL-2.0
/* Sends events, and chooses the address space that each one's thread had at the time. */
#include "emitter.h"

static bool thread_needs_time(const struct thread *thread)
{
	return thread && (thread->previous || thread->process->reuses_addresses);
}

static bool context_needs_time(const struct capture *capture, const struct context *context)
{
	if (context->has_thread)
		return thread_needs_time(history_thread(&capture->history, context->thread, 0));
	return capture->threads.count &&
	       thread_needs_time(history_thread(&capture->history, capture->threads.at[0], 0));
}

/* Whether @tid had the same code from the beginning of the fragment to its end. */
static bool fragment_tells_space(const struct emitter *emitter, u64 tid)
{
	const struct fragment *fragment = emitter->fragment;

	return fragment && capture_space(emitter->capture, tid, fragment->since) ==
				   capture_space(emitter->capture, tid, fragment->until);
}

/*
 * The last timestamp can be older than an exec or mmap that the thread has just
 * made. The next cannot be newer than its next one, since exceptions bring a timestamp.
 */
static void choose_space(struct emitter *emitter, u64 offset)
{
	const struct capture *capture = emitter->capture;
	struct context *context = &emitter->event.context;
	u64 timestamp, time = emitter->fragment ? emitter->fragment->until : 0;
	u64 tid = context->has_thread ? context->thread : NO_THREAD;
	bool needs_time = context_needs_time(capture, context);

	if (needs_time && emitter->lookahead &&
	    emitter->lookahead->next_timestamp(emitter->lookahead, offset, &timestamp))
		time = min_t(u64, clock_time(&capture->clock, timestamp), time ?: ~0ULL);
	context->is_guessed = needs_time && !emitter->lookahead &&
			      !fragment_tells_space(emitter, tid);
	if (context->has_thread)
		context->task = history_thread(&capture->history, context->thread, time);
	context->space = capture_space(capture, tid, time);
}

/*
 * Only user code is traced, so every switch lies in a gap, and any timestamp between two gaps
 * tells the thread of all that lies between them. Returns false if this part has none.
 */
static bool find_switched_thread(const struct emitter *emitter, u64 offset, u32 *thread)
{
	const struct context *context = &emitter->event.context;
	struct lookahead *lookahead = emitter->lookahead;
	const struct capture *capture = emitter->capture;
	u64 timestamp;

	*thread = context->thread;
	if (!lookahead->next_timestamp(lookahead, offset, &timestamp))
		return false;
	*thread = history_thread_on(&capture->history, context->source->cpu,
				    clock_time(&capture->clock, timestamp));
	return lookahead->last_gap <= offset || !context->has_thread;
}

/* Where the time cannot tell, the thread stays. Returns true if it might have changed there. */
static bool follow_switches(struct emitter *emitter, u64 offset)
{
	struct context *context = &emitter->event.context;
	u32 thread;

	if (!emitter->follows_switches)
		return false;
	if (!find_switched_thread(emitter, offset, &thread))
		return thread != context->thread;
	context->thread = thread;
	context->has_thread = true;
	return false;
}

const struct space *emitter_foresee_space(const struct emitter *emitter, u64 offset)
{
	struct emitter ahead = *emitter;

	follow_switches(&ahead, offset);
	choose_space(&ahead, offset);
	return ahead.event.context.space;
}

static bool needs_lookahead(const struct capture *capture, const struct trace_source *source)
{
	if (!source_can_tell_time(capture, source))
		return false;
	list_for_each(thread, &capture->history.threads)
		if (thread_needs_time(*thread))
			return true;
	return source_follows_switches(capture, source);
}

void emitter_init(struct emitter *emitter, const struct capture *capture,
		  const struct trace_source *source, struct consumer *consumer)
{
	*emitter = (struct emitter){
		.event.context = { source, .is_a64 = family_of(source)->has_etm4_packets },
		.consumer = consumer,
		.capture = capture,
		.thread_is_vmid = source_thread_is_vmid(source),
	};
	if (needs_lookahead(capture, source))
		emitter->lookahead = family_of(source)->has_etm4_packets ?
					     etm4_lookahead_create(source) :
					     etm3_lookahead_create(source);
	emitter->follows_switches = emitter->lookahead && source_follows_switches(capture, source);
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

void emitter_set_fragment(struct emitter *emitter, const struct piece *piece)
{
	const struct fragment *fragment = piece->fragment;

	emitter->fragment = fragment;
	emitter->event.time = fragment->until;
	if (fragment->thread) {
		emitter->event.context.thread = fragment->thread;
		emitter->event.context.has_thread = true;
	}
	choose_space(emitter, piece->offset);
}

void emitter_enter(struct emitter *emitter, const struct piece *piece)
{
	if (piece->begins_fragment) {
		emitter_set_fragment(emitter, piece);
		emitter->owes_gap = piece->offset;
	}
	if (piece->follows_barrier)
		emit(emitter, EVENT_OVERFLOW, 0, 0);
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

void emit_unknown_path(struct emitter *emitter, enum event_type type, u64 start, u64 value)
{
	emit(emitter, type, start, value);
	emit(emitter, EVENT_GAP, 0, 0);
}

void emit_untraced(struct emitter *emitter, u64 start, u32 count)
{
	emit_unknown_path(emitter, EVENT_UNTRACED, start, count);
	emit_finding(emitter, FOUND_UNTRACED, count);
}

static void send_finding(struct emitter *emitter, enum finding finding, u64 about, u64 count)
{
	const struct event event = {
		.type = EVENT_FINDING,
		.start = about,
		.end = count,
		.value = finding,
		.context = emitter->event.context,
	};

	if (emitter->audit)
		emitter->ret = emitter->ret ?: emitter->audit->take(emitter->audit, &event);
}

void emit_finding(struct emitter *emitter, enum finding finding, u64 about)
{
	send_finding(emitter, finding, about, 0);
}

void emit_no_code(struct emitter *emitter, u64 address)
{
	emit(emitter, EVENT_NO_CODE, address, 0);
	if (emitter->capture->history.files.count)
		emit_finding(emitter, FOUND_NO_CODE, address);
}

void emit_skipped(struct emitter *emitter, u64 address, u64 count)
{
	if (emitter->capture->history.files.count)
		send_finding(emitter, FOUND_SKIPPED_BRANCHES, address, count);
}

void emit_units(struct emitter *emitter, u32 mask)
{
	for (; mask; mask &= mask - 1)
		emit(emitter, EVENT_UNIT, 0, __ffs64(mask));
}

static bool find_thread(const struct emitter *emitter, u64 offset,
			const struct packet_context *from, u32 *thread)
{
	u32 only = emitter->fragment ? emitter->fragment->thread : 0;
	bool has_id;

	if (emitter->follows_switches)
		return find_switched_thread(emitter, offset, thread);
	if (!from)
		return false;

	has_id = from->flags & (emitter->thread_is_vmid ? CONTEXT_HAS_VMID : CONTEXT_HAS_ID);
	*thread = emitter->thread_is_vmid ? from->vmid : from->id;
	/* A kernel need not write the ID, and in a PID namespace perf knows another. */
	if (only && has_id && !history_thread(&emitter->capture->history, *thread, 0))
		*thread = only;
	return has_id;
}

bool emitter_changes_thread(const struct emitter *emitter, u64 offset,
			    const struct packet_context *from)
{
	const struct context *context = &emitter->event.context;
	u32 thread;

	return find_thread(emitter, offset, from, &thread) &&
	       (!context->has_thread || thread != context->thread);
}

void emit_context(struct emitter *emitter, u64 offset, const struct packet_context *from)
{
	struct context *context = &emitter->event.context;
	u32 thread;

	if (emitter->owes_gap)
		emit_gap(emitter, offset);
	context->level = FIELD_GET(CONTEXT_LEVEL, from->flags);
	context->is_a64 = from->flags & CONTEXT_A64;
	context->is_thumb &= !context->is_a64;
	if (from->flags & CONTEXT_HAS_VMID) {
		context->vmid = from->vmid;
		context->has_vmid = true;
	}
	if (find_thread(emitter, offset, from, &thread)) {
		context->thread = thread;
		context->has_thread = true;
	}
	choose_space(emitter, offset);
	emit(emitter, EVENT_CONTEXT, 0, 0);
}

void emit_exception(struct emitter *emitter, u64 offset, u64 number, u64 return_address)
{
	emit(emitter, EVENT_EXCEPTION, return_address, number);
	if (emitter->lookahead)
		choose_space(emitter, offset);
}

void emit_gap(struct emitter *emitter, u64 offset)
{
	bool changes_thread = emitter_changes_thread(emitter, offset, NULL);

	emitter->owes_gap = false;
	emit(emitter, EVENT_GAP, 0, 0);
	if (!emitter->lookahead)
		return;
	if (follow_switches(emitter, offset))
		emit_finding(emitter, FOUND_UNTIMED_SWITCH, 0);
	choose_space(emitter, offset);
	if (changes_thread)
		emit(emitter, EVENT_CONTEXT, 0, 0);
}
