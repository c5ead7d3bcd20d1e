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
	if (other->buffer != stream->buffer || !other->buffer->framed ||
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
	if (!buffer->fragments.count)
		return;
	stream->fragment = buffer->fragments.at;
	/* What was lost may have followed another CPU's trace of the same thread. */
	stream->owes_loss = stream->fragment->follows_loss;
}

/* What is left of the fragment, or else of what the reader has. */
static struct bytes unread(const struct stream *stream)
{
	const struct fragment *fragment = stream->fragment;
	struct bytes whole = fragment ? fragment->bytes : stream->reader.bytes;
	size_t done = stream->consumed - (fragment ? fragment->offset : stream->reader.offset);

	return done < whole.size ?
		       (struct bytes){ .data = whole.data + done, .size = whole.size - done } :
		       (struct bytes){};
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
	size_t at = 0;

	for (; unpacker.out < enough && bytes.size - at >= FRAME_SIZE; at += FRAME_SIZE) {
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
	} while (piece->reach < size + LOOKAHEAD && !piece->is_last &&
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
		if (!next_fragment(stream) && !skip_damage(stream))
			return false;

	piece->begins_fragment = stream->fragment && !stream->has_begun_fragment;
	piece->follows_barrier |= stream->owes_loss;
	stream->fragment_losses += stream->owes_loss;
	stream->has_begun_fragment = true;
	stream->owes_loss = false;
	return true;
}
