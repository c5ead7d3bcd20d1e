// SPDX-License-Identifier: GPL-2.0
/*
 * A formatter frame is 15 slots and a byte of flags, one for each even slot.
 * An even slot with bit 0 set names the source of what follows; its flag delays
 * that by a slot. Any other even slot is data, and its flag is its bit 0.
 */
#include <endian.h>

#include "stream.h"

#define NR_SLOTS (FRAME_SIZE - 1)
/* Bit 0 of the four even slots in half a frame. */
#define EVEN_SLOTS 0x0001000100010001ULL
/* Multiplies bit n of a nibble into bit 16n, and back into bit 45 + n. */
#define SPREAD		0x0000200040008001ULL
#define TWO_FRAME_SYNCS 0x7fffffff7fffffffULL

void stream_learn(struct stream *stream, const struct stream *other)
{
	if (other->buffer != stream->buffer || !other->buffer->framed || other->end != ~0ULL ||
	    other->bytes_by_id[stream->wanted_id])
		return;
	stream->consumed = other->consumed;
	stream->fragment = other->fragment;
	stream->reader.next_frame = other->reader.next_frame;
	memcpy(stream->bytes_by_id, other->bytes_by_id, sizeof(other->bytes_by_id));
}

void stream_open(struct stream *stream, const struct trace_buffer *buffer, unsigned int id)
{
	*stream = (struct stream){ .buffer = buffer, .wanted_id = id };
	reader_open(&stream->reader, buffer);
	stream_seek(stream, 0, ~0ULL);
}

/* The last that begins at or before @offset. There must be one. */
static const struct fragment *fragment_at(const struct trace_buffer *buffer, u64 offset)
{
	const struct fragment *fragment = buffer->fragments.at;

	while (offset && fragment + 1 < buffer->fragments.at + buffer->fragments.count &&
	       fragment[1].offset <= offset)
		fragment++;
	return fragment;
}

void stream_seek(struct stream *stream, u64 start, u64 end)
{
	const struct trace_buffer *buffer = stream->buffer;
	const struct fragment *fragment = buffer->fragments.count ? fragment_at(buffer, start) :
								    NULL;

	start -= (start - (fragment ? fragment->offset : 0)) % FRAME_SIZE;
	*stream = (struct stream){
		.buffer = buffer,
		.reader = stream->reader,
		.wanted_id = stream->wanted_id,
		.consumed = start,
		.end = end,
		.fragment = fragment,
		/* What was lost may have followed another CPU's trace of the same thread. */
		.owes_loss = fragment && fragment->follows_loss && start == fragment->offset,
	};
	reader_seek(&stream->reader, start);
}

void stream_open_source(struct stream *stream, const struct trace_source *source)
{
	stream_open(stream, source->buffer, source_trace_id(source));
	if (source->part.end)
		stream_seek(stream, source->part.start, source->part.end);
}

static bool is_at_end(const struct stream *stream)
{
	return stream->consumed + FRAME_SIZE > stream->end;
}

/* What is left of the fragment, or else of what the reader has. */
static struct bytes unread(const struct stream *stream)
{
	const struct fragment *fragment = stream->fragment;
	struct bytes whole = fragment ? fragment->bytes : stream->reader.bytes;
	size_t done = stream->consumed - (fragment ? fragment->offset : stream->reader.offset);

	if (done >= whole.size || stream->consumed >= stream->end)
		return (struct bytes){};
	return (struct bytes){
		.data = whole.data + done,
		.size = min_t(u64, whole.size - done, stream->end - stream->consumed),
	};
}

/* Whose bytes are coming, and where they go. It is apart from the stream to stay in registers. */
struct unpacker {
	u8 *out;
	/* Since the ID last changed. */
	size_t count;
	u8 id;
};

/* Copies a whole frame's worth, which is quicker than a short copy. */
static inline void take_slots(struct unpacker *unpacker, u8 wanted_id, const void *slots,
			      size_t count)
{
	memcpy(unpacker->out, slots, FRAME_SIZE);
	unpacker->out += unpacker->id == wanted_id ? count : 0;
	unpacker->count += count;
}

static inline void change_id(struct stream *stream, struct unpacker *unpacker, u8 id)
{
	stream->bytes_by_id[unpacker->id] += unpacker->count;
	unpacker->count = 0;
	unpacker->id = id;
}

static inline void unpack_frame(struct stream *stream, struct unpacker *unpacker, const u8 *frame)
{
	unsigned int flags = frame[NR_SLOTS], ids = 0, from = 0;
	u64 halves[4] = {};
	const u8 *slots = (const u8 *)halves;

	for (size_t i = 0; i < 2; i++) {
		memcpy(&halves[i], frame + 8 * i, sizeof(*halves));
		ids |= ((le64toh(halves[i]) & EVEN_SLOTS) * SPREAD >> 45 & 0xf) << 4 * i;
		halves[i] |= htole64((flags >> 4 * i & 0xf) * SPREAD & EVEN_SLOTS);
	}
	for (; ids; ids &= ids - 1) {
		unsigned int pair = __ffs64(ids), slot = 2 * pair;

		if (slot > from)
			take_slots(unpacker, stream->wanted_id, slots + from, slot - from);
		from = slot + 1;
		if (flags & BIT(pair) && from < NR_SLOTS)
			take_slots(unpacker, stream->wanted_id, slots + from++, 1);
		change_id(stream, unpacker, frame[slot] >> 1);
	}
	take_slots(unpacker, stream->wanted_id, slots + from, NR_SLOTS - from);
}

/* A short cut for a frame whose ID stays the same. It may be repeated in the first slot. */
static inline bool unpack_plain_frame(struct unpacker *unpacker, u8 wanted_id, const u8 *frame)
{
	unsigned int flags = frame[NR_SLOTS];
	bool repeats_id = frame[0] == (unpacker->id << 1 | 1);
	u64 low, high;

	memcpy(&low, frame, sizeof(low));
	memcpy(&high, frame + sizeof(low), sizeof(high));
	low = le64toh(low);
	high = le64toh(high);
	if (((low ^ repeats_id) | high) & EVEN_SLOTS)
		return false;

	low = htole64((low | ((flags & 0xf) * SPREAD & EVEN_SLOTS)) >> 8 * repeats_id);
	high = htole64(high | ((flags >> 4) * SPREAD & EVEN_SLOTS));
	memcpy(unpacker->out, &low, sizeof(low));
	memcpy(unpacker->out + sizeof(low) - repeats_id, &high, sizeof(high));
	unpacker->out += unpacker->id == wanted_id ? NR_SLOTS - repeats_id : 0;
	unpacker->count += NR_SLOTS - repeats_id;
	return true;
}

/* Linux writes one where it knows that trace was lost. */
static bool is_barrier(const u8 *frame)
{
	const u64 barrier[] = { htole64(TWO_FRAME_SYNCS), htole64(TWO_FRAME_SYNCS) };

	return !memcmp(frame, barrier, sizeof(barrier));
}

static void fill_from_frames(struct stream *stream, struct piece *piece, size_t wanted)
{
	struct unpacker unpacker = { .out = piece->data + piece->reach, .id = stream->current_id };
	const struct bytes bytes = unread(stream);
	const u8 *enough = piece->data + wanted;
	const u8 wanted_id = stream->wanted_id;
	size_t at = 0;

	for (; unpacker.out < enough && bytes.size - at >= FRAME_SIZE; at += FRAME_SIZE) {
		if (unpack_plain_frame(&unpacker, wanted_id, bytes.data + at))
			continue;
		if (!is_barrier(bytes.data + at)) {
			unpack_frame(stream, &unpacker, bytes.data + at);
			continue;
		}
		change_id(stream, &unpacker, 0);
		if (unpacker.out > piece->data) {
			stream->met_barrier = piece->is_last = true;
			break;
		}
	}
	change_id(stream, &unpacker, unpacker.id);
	stream->current_id = unpacker.id;
	stream->consumed += at;
	piece->reach = unpacker.out - piece->data;
}

static void fill_from_bytes(struct stream *stream, struct piece *piece, size_t wanted)
{
	const struct bytes bytes = unread(stream);
	size_t size = min_t(size_t, wanted - piece->reach, bytes.size);

	if (size)
		memcpy(piece->data + piece->reach, bytes.data, size);
	stream->consumed += size;
	piece->reach += size;
}

static bool read_piece(struct stream *stream, struct piece *piece, size_t size)
{
	*piece = (struct piece){
		.data = piece->data,
		.reach = stream->carried,
		.offset = stream->offset,
		.fragment = stream->fragment,
		.follows_barrier = stream->met_barrier,
	};
	stream->met_barrier = false;
	memcpy(piece->data, stream->carry, stream->carried);
	do {
		if (stream->buffer->framed)
			fill_from_frames(stream, piece, size + LOOKAHEAD);
		else
			fill_from_bytes(stream, piece, size + LOOKAHEAD);
	} while (piece->reach < size + LOOKAHEAD && !piece->is_last && !is_at_end(stream) &&
		 reader_next(&stream->reader, unread(stream).size));

	piece->is_last |= piece->reach < size + LOOKAHEAD;
	piece->size = piece->is_last ? piece->reach : size;
	stream->offset += piece->size;
	stream->carried = piece->reach - piece->size;
	memcpy(stream->carry, piece->data + piece->size, stream->carried);
	/* A packet that is cut off is parsed before that is noticed. */
	memset(piece->data + piece->reach, 0, LOOKAHEAD);
	return piece->size;
}

/* Returns false if there is none. */
static bool next_fragment(struct stream *stream)
{
	const struct trace_buffer *buffer = stream->buffer;

	if (!stream->fragment ||
	    stream->fragment == &buffer->fragments.at[buffer->fragments.count - 1])
		return false;
	stream->fragment++;
	stream->consumed = stream->fragment->offset;
	stream->current_id = 0;
	stream->has_begun_fragment = false;
	stream->owes_loss |= stream->fragment->follows_loss;
	return true;
}

/* Returns false if there is none. */
static bool skip_damage(struct stream *stream)
{
	if (!reader_skip_damage(&stream->reader))
		return false;
	stream->consumed = stream->reader.offset;
	stream->current_id = 0;
	stream->owes_loss = true;
	stream->damaged_frames++;
	return true;
}

bool stream_read(struct stream *stream, struct piece *piece, size_t size)
{
	while (!read_piece(stream, piece, size))
		if (is_at_end(stream) || (!next_fragment(stream) && !skip_damage(stream)))
			return false;

	piece->begins_fragment = stream->fragment && !stream->has_begun_fragment;
	piece->follows_barrier |= stream->owes_loss;
	stream->fragment_losses += stream->owes_loss;
	stream->has_begun_fragment = true;
	stream->owes_loss = false;
	return true;
}
