// SPDX-License-Identifier: GPL-2.0
/*
 * A decoder that starts at a sync point soon knows all that the real one will
 * know there. A chunk keeps its state at that moment, and its events from then
 * on. They are used only if the real decoder arrives in the same state, so the
 * output is the same as one thread's, whatever the bytes hold.
 */
#include "parallel.h"

/* Bytes after the sync point, for the address, context and timestamp to come. */
#define RUN_UP 128
/* It ends early, with the first step that leaves half of any list full. */
#define STEP	   1024
#define MAX_RANGES (384 * 1024)
#define MAX_OTHERS (64 * 1024)
#define MAX_JOINED (64 * 1024)

/* Nearly every event is a range, so those are kept small. One of no length stands for any other. */
struct plain_range {
	u64 start;
	u32 count;
	enum ending ending;
};

struct chunk {
	struct consumer consumer;
	struct piece piece;
	bool is_decoded;
	/* The state where its events begin, and the decoder as it was where they end. */
	struct path first_path;
	struct context first_context;
	struct native native;
	struct plain_range *ranges;
	size_t nr_ranges;
	struct event *others;
	size_t nr_others;
	/* Those of the EVENT_RANGES among the others. */
	struct range *joined;
	size_t nr_joined;
};

static int keep_joined(struct chunk *chunk, struct event *event)
{
	if (chunk->nr_joined + event->value > MAX_JOINED)
		return FAILED;
	event->ranges = memcpy(chunk->joined + chunk->nr_joined, event->ranges,
			       event->value * sizeof(*event->ranges));
	chunk->nr_joined += event->value;
	return 0;
}

static int take(struct consumer *self, const struct event *event)
{
	struct chunk *chunk = (struct chunk *)self;
	struct plain_range range = {
		.start = event->start,
		.count = event->value,
		.ending = event->ending,
	};

	if (chunk->nr_ranges == MAX_RANGES || chunk->nr_others == MAX_OTHERS)
		return FAILED;
	if (event->type != EVENT_RANGE || !range.count ||
	    event->end - range.start != (u64)range.count * INSTRUCTION_SIZE) {
		chunk->others[chunk->nr_others++] = *event;
		range.count = 0;
	}
	chunk->ranges[chunk->nr_ranges++] = range;
	return event->type == EVENT_RANGES ?
		       keep_joined(chunk, &chunk->others[chunk->nr_others - 1]) :
		       0;
}

struct chunk *chunk_create(size_t piece_size)
{
	struct chunk *chunk = alloc(sizeof(*chunk));

	chunk->consumer.take = take;
	chunk->piece.data = alloc(PIECE_ROOM(piece_size));
	chunk->ranges = alloc(MAX_RANGES * sizeof(*chunk->ranges));
	chunk->others = alloc(MAX_OTHERS * sizeof(*chunk->others));
	chunk->joined = alloc(MAX_JOINED * sizeof(*chunk->joined));
	return chunk;
}

bool chunk_read(struct chunk *chunk, struct stream *stream, size_t piece_size)
{
	chunk->is_decoded = false;
	return stream_read(stream, &chunk->piece, piece_size);
}

static void clear_events(struct chunk *chunk)
{
	chunk->nr_ranges = 0;
	chunk->nr_others = 0;
	chunk->nr_joined = 0;
}

static bool has_room(const struct chunk *chunk)
{
	return chunk->nr_ranges < MAX_RANGES / 2 && chunk->nr_joined < MAX_JOINED / 2 &&
	       chunk->nr_others + chunk->native.blocks->nr_tallied < MAX_OTHERS / 2;
}

void chunk_decode(struct chunk *chunk, const struct native *fresh, struct blocks *blocks)
{
	const struct piece *piece = &chunk->piece;
	const u8 *sync = find_sync(piece, piece->data);
	struct native *native = &chunk->native;
	u64 *position = &native->path.parser.position;
	u64 end = piece->offset + piece->size;

	if (!sync || fresh->defers)
		return;
	*native = *fresh;
	native->blocks = blocks;
	native->emitter.consumer = &chunk->consumer;
	native->emitter.audit = fresh->emitter.audit ? &chunk->consumer : NULL;
	native->is_worker = true;
	if (piece->fragment)
		emitter_set_fragment(&native->emitter, piece);
	*position = piece->offset + (sync - piece->data);
	clear_events(chunk);
	native_run(native, piece, min_t(u64, *position + RUN_UP, end));
	native_report_tallies(native);

	chunk->first_path = native->path;
	chunk->first_context = native->emitter.event.context;
	clear_events(chunk);
	while (*position < end && has_room(chunk) && !native_has_stopped(native))
		native_run(native, piece, min_t(u64, *position + STEP, end));
	native_report_tallies(native);
	chunk->is_decoded = !native_has_stopped(native);
}

static bool begins_at(const struct chunk *chunk, const struct native *native)
{
	const struct context *a = &chunk->first_context, *b = &native->emitter.event.context;

	return !native->defers && !native->emitter.owes_gap &&
	       paths_are_same(&chunk->first_path, &native->path) && a->thread == b->thread &&
	       a->has_thread == b->has_thread && a->vmid == b->vmid && a->has_vmid == b->has_vmid &&
	       a->level == b->level;
}

static void replay(const struct chunk *chunk, struct emitter *emitter)
{
	const struct plain_range *range = chunk->ranges, *end = range + chunk->nr_ranges;
	struct consumer *consumer = emitter->consumer;
	const struct event *other = chunk->others;
	struct event *event = &emitter->event;

	for (; range < end && !emitter->ret; range++) {
		if (!range->count) {
			struct consumer *taker = other->type == EVENT_FINDING ? emitter->audit :
										consumer;

			event->context = other->context;
			emitter->ret = taker->take(taker, other++);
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

bool chunk_use(const struct chunk *chunk, struct native *native)
{
	const struct piece *piece = &chunk->piece;
	u64 end = piece->offset + piece->size;
	bool is_right = false;

	native_enter(native, piece);
	if (chunk->is_decoded) {
		native_run(native, piece, min_t(u64, chunk->first_path.parser.position, end));
		native_report_tallies(native);
		is_right = !native_has_stopped(native) && begins_at(chunk, native);
	}
	if (is_right) {
		replay(chunk, &native->emitter);
		native->path = chunk->native.path;
	}
	native_run(native, piece, end);
	native_leave(native, piece);
	/* The caller may decode a chunk with the same cache. */
	native_report_tallies(native);
	return is_right;
}
