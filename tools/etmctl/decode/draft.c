// SPDX-License-Identifier: GPL-2.0
/*
 * A decoder that starts at a sync point soon knows all that the real one will
 * know there. A draft keeps its state at that moment, and its events from then
 * on. They are used only if the real decoder arrives in the same state, so the
 * output is the same as one thread's, whatever the bytes hold.
 */
#include "split.h"

/* Bytes after the sync point, for the address, context and timestamp to come. */
#define RUN_UP	  128
#define STEP	  1024
#define MAX_NOTES (256 * 1024)
/* A context takes at least two bytes, but seldom comes. */
#define MAX_CONTEXTS 4096

/* An event, in a fifth of the room. */
struct note {
	/* The start of a range, exception or missing code, or else the value. */
	u64 word;
	/* Of instructions, or an exception's number. */
	u32 count;
	u8 type;
	u8 ending;
};

struct draft {
	struct consumer consumer;
	struct piece piece;
	bool is_written;
	/* The state where the notes begin, and the decoder as it was where they end. */
	struct path first_path;
	struct context first_context;
	struct native native;
	struct note *notes;
	struct note *next_note;
	struct context *contexts;
	size_t nr_contexts;
};

static int take_note(struct consumer *self, const struct event *event)
{
	struct draft *draft = (struct draft *)self;

	*draft->next_note++ = (struct note){ event->start, event->value, event->type,
					     event->ending };
	if (event->type == EVENT_RANGE)
		/* Only damage makes a range that its count does not describe. */
		return event->end - event->start == (u64)(u32)event->value * INSTRUCTION_SIZE ?
			       0 :
			       FAILED;
	if (event->type == EVENT_CONTEXT)
		draft->contexts[draft->nr_contexts++] = event->context;
	else if (event->type != EVENT_EXCEPTION && event->type != EVENT_NO_CODE)
		draft->next_note[-1].word = event->value;
	return 0;
}

struct draft *draft_create(size_t piece_size)
{
	struct draft *draft = alloc(sizeof(*draft));

	draft->consumer.take = take_note;
	draft->piece.data = alloc(PIECE_ROOM(piece_size));
	draft->notes = alloc(MAX_NOTES * sizeof(*draft->notes));
	draft->contexts = alloc(MAX_CONTEXTS * sizeof(*draft->contexts));
	return draft;
}

bool draft_read(struct draft *draft, struct stream *stream, size_t piece_size)
{
	draft->is_written = false;
	return stream_read(stream, &draft->piece, piece_size);
}

static void clear_notes(struct draft *draft)
{
	draft->next_note = draft->notes;
	draft->nr_contexts = 0;
}

static bool has_room(const struct draft *draft)
{
	return draft->next_note - draft->notes <
		       MAX_NOTES - (STEP + MAX_HELD) * MAX_EVENTS_PER_BYTE &&
	       draft->nr_contexts < MAX_CONTEXTS - STEP - MAX_HELD;
}

void draft_write(struct draft *draft, const struct native *fresh, struct blocks *blocks)
{
	const struct piece *piece = &draft->piece;
	const u8 *sync = find_sync(piece, piece->data);
	struct native *native = &draft->native;
	u64 *position = &native->path.parser.position;
	u64 end = piece->offset + piece->size;

	if (!sync)
		return;
	*native = *fresh;
	native->blocks = blocks;
	native->emitter.consumer = &draft->consumer;
	*position = piece->offset + (sync - piece->data);
	clear_notes(draft);
	native_run(native, piece, min_t(u64, *position + RUN_UP, end));

	draft->first_path = native->path;
	draft->first_context = native->emitter.event.context;
	clear_notes(draft);
	while (*position < end && has_room(draft) && !native_has_stopped(native))
		native_run(native, piece, min_t(u64, *position + STEP, end));
	draft->is_written = !native_has_stopped(native);
}

static bool begins_at(const struct draft *draft, const struct native *native)
{
	const struct context *a = &draft->first_context, *b = &native->emitter.event.context;
	const struct path *path = &draft->first_path;

	return !memcmp(path, &native->path,
		       (const u8 *)&path->held[path->nr_held] - (const u8 *)path) &&
	       a->thread == b->thread && a->has_thread == b->has_thread && a->vmid == b->vmid &&
	       a->has_vmid == b->has_vmid && a->level == b->level;
}

static void replay_other(struct emitter *emitter, const struct note *note)
{
	if (note->type == EVENT_EXCEPTION || note->type == EVENT_NO_CODE)
		emit(emitter, note->type, note->word, note->count);
	else
		emit(emitter, note->type, 0, note->word);
}

static void replay(const struct draft *draft, struct emitter *emitter)
{
	const struct context *context = draft->contexts;
	struct consumer *consumer = emitter->consumer;
	struct event *event = &emitter->event;
	const struct note *end = draft->next_note;

	for (const struct note *note = draft->notes; note < end && !emitter->ret; note++) {
		if (note->type != EVENT_RANGE) {
			if (note->type == EVENT_CONTEXT)
				event->context = *context++;
			replay_other(emitter, note);
			continue;
		}
		event->type = EVENT_RANGE;
		event->ending = note->ending;
		event->start = note->word;
		event->end = note->word + (u64)note->count * INSTRUCTION_SIZE;
		event->value = note->count;
		emitter->ret = consumer->take(consumer, event);
	}
}

bool draft_use(const struct draft *draft, struct native *native)
{
	const struct piece *piece = &draft->piece;
	u64 end = piece->offset + piece->size;
	bool is_right = false;

	native_enter(native, piece);
	if (draft->is_written) {
		native_run(native, piece, min_t(u64, draft->first_path.parser.position, end));
		is_right = !native_has_stopped(native) && begins_at(draft, native);
	}
	if (is_right) {
		replay(draft, &native->emitter);
		native->path = draft->native.path;
	}
	native_run(native, piece, end);
	native_leave(native, piece);
	return is_right;
}
