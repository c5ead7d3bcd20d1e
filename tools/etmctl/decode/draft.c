// SPDX-License-Identifier: GPL-2.0
/*
 * A decoder that starts at a sync point soon knows all that the real one will
 * know there. A draft keeps its state at that moment, and its events from then
 * on. They are used only if the real decoder arrives in the same state, so the
 * output is the same as one thread's, whatever the bytes hold.
 */
#include "split.h"

/* Bytes after the sync point, for the address, context and timestamp to come. */
#define RUN_UP 128
/* It ends early, with the first step that leaves half of either list full. */
#define STEP	   1024
#define MAX_RANGES (384 * 1024)
#define MAX_OTHERS (64 * 1024)

/* Nearly every event is a range, so those are kept small. One of no length stands for any other. */
struct range {
	u64 start;
	u32 count;
	enum ending ending;
};

struct draft {
	struct consumer consumer;
	struct piece piece;
	bool is_written;
	/* The state where its events begin, and the decoder as it was where they end. */
	struct path first_path;
	struct context first_context;
	struct native native;
	struct range *ranges;
	size_t nr_ranges;
	struct event *others;
	size_t nr_others;
};

static int take(struct consumer *self, const struct event *event)
{
	struct draft *draft = (struct draft *)self;
	struct range range = { event->start, event->value, event->ending };

	if (draft->nr_ranges == MAX_RANGES || draft->nr_others == MAX_OTHERS)
		return FAILED;
	if (event->type != EVENT_RANGE || !range.count ||
	    event->end - range.start != (u64)range.count * INSTRUCTION_SIZE) {
		draft->others[draft->nr_others++] = *event;
		range.count = 0;
	}
	draft->ranges[draft->nr_ranges++] = range;
	return 0;
}

struct draft *draft_create(size_t piece_size)
{
	struct draft *draft = alloc(sizeof(*draft));

	draft->consumer.take = take;
	draft->piece.data = alloc(PIECE_ROOM(piece_size));
	draft->ranges = alloc(MAX_RANGES * sizeof(*draft->ranges));
	draft->others = alloc(MAX_OTHERS * sizeof(*draft->others));
	return draft;
}

bool draft_read(struct draft *draft, struct stream *stream, size_t piece_size)
{
	draft->is_written = false;
	return stream_read(stream, &draft->piece, piece_size);
}

static void clear_events(struct draft *draft)
{
	draft->nr_ranges = 0;
	draft->nr_others = 0;
}

static bool has_room(const struct draft *draft)
{
	return draft->nr_ranges < MAX_RANGES / 2 &&
	       draft->nr_others + draft->native.blocks->nr_tallied < MAX_OTHERS / 2;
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
	clear_events(draft);
	native_run(native, piece, min_t(u64, *position + RUN_UP, end));
	native_report_tallies(native);

	draft->first_path = native->path;
	draft->first_context = native->emitter.event.context;
	clear_events(draft);
	while (*position < end && has_room(draft) && !native_has_stopped(native))
		native_run(native, piece, min_t(u64, *position + STEP, end));
	native_report_tallies(native);
	draft->is_written = !native_has_stopped(native);
}

static bool begins_at(const struct draft *draft, const struct native *native)
{
	const struct context *a = &draft->first_context, *b = &native->emitter.event.context;

	return paths_are_same(&draft->first_path, &native->path) && a->thread == b->thread &&
	       a->has_thread == b->has_thread && a->vmid == b->vmid && a->has_vmid == b->has_vmid &&
	       a->level == b->level;
}

static void replay(const struct draft *draft, struct emitter *emitter)
{
	const struct range *range = draft->ranges, *end = range + draft->nr_ranges;
	struct consumer *consumer = emitter->consumer;
	const struct event *other = draft->others;
	struct event *event = &emitter->event;

	for (; range < end && !emitter->ret; range++) {
		if (!range->count) {
			event->context = other->context;
			emitter->ret = consumer->take(consumer, other++);
			continue;
		}
		event->type = EVENT_RANGE;
		event->ending = range->ending;
		event->start = range->start;
		event->end = range->start + (u64)range->count * INSTRUCTION_SIZE;
		event->value = range->count;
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
		native_report_tallies(native);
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
