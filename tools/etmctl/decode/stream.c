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

void stream_open(struct stream *stream, const struct trace_buffer *buffer, unsigned int id)
{
	*stream = (struct stream){ .buffer = buffer, .wanted_id = id };
}

/* Copies a whole frame's worth, which is quicker than a short copy. */
static u8 *take_slots(struct stream *stream, const u8 *slots, size_t count, u8 *out)
{
	memcpy(out, slots, FRAME_SIZE);
	stream->bytes_by_id[stream->current_id] += count;
	return stream->current_id == stream->wanted_id ? out + count : out;
}

static u8 *unpack_frame(struct stream *stream, const u8 *frame, u8 *out)
{
	unsigned int flags = frame[NR_SLOTS], ids = 0, from = 0;
	u8 slots[2 * FRAME_SIZE] = {};

	for (size_t i = 0; i < 2; i++) {
		u64 half;

		memcpy(&half, frame + 8 * i, sizeof(half));
		ids |= ((le64toh(half) & EVEN_SLOTS) * SPREAD >> 45 & 0xf) << 4 * i;
		half |= htole64((flags >> 4 * i & 0xf) * SPREAD & EVEN_SLOTS);
		memcpy(slots + 8 * i, &half, sizeof(half));
	}
	for (; ids; ids &= ids - 1) {
		unsigned int pair = __ffs64(ids), slot = 2 * pair;

		if (slot > from)
			out = take_slots(stream, slots + from, slot - from, out);
		from = slot + 1;
		if (flags & BIT(pair) && from < NR_SLOTS)
			out = take_slots(stream, slots + from++, 1, out);
		stream->current_id = frame[slot] >> 1;
	}
	return take_slots(stream, slots + from, NR_SLOTS - from, out);
}

/* Linux writes one where it knows that trace was lost. */
static bool is_barrier(const u8 *frame)
{
	const u64 barrier[] = { htole64(TWO_FRAME_SYNCS), htole64(TWO_FRAME_SYNCS) };

	return !memcmp(frame, barrier, sizeof(barrier));
}

static void fill_from_frames(struct stream *stream, struct piece *piece, size_t wanted)
{
	const struct bytes *bytes = &stream->buffer->bytes;
	u8 *out = piece->data + piece->reach;

	while (out < piece->data + wanted && bytes->size - stream->consumed >= FRAME_SIZE) {
		const u8 *frame = bytes->data + stream->consumed;

		stream->consumed += FRAME_SIZE;
		if (!is_barrier(frame)) {
			out = unpack_frame(stream, frame, out);
			continue;
		}
		stream->current_id = 0;
		if (out > piece->data) {
			stream->met_barrier = piece->is_last = true;
			break;
		}
	}
	piece->reach = out - piece->data;
}

static void fill_from_bytes(struct stream *stream, struct piece *piece, size_t wanted)
{
	const struct bytes *bytes = &stream->buffer->bytes;
	size_t size = min_t(size_t, wanted - piece->reach, bytes->size - stream->consumed);

	if (size)
		memcpy(piece->data + piece->reach, bytes->data + stream->consumed, size);
	stream->consumed += size;
	piece->reach += size;
}

bool stream_read(struct stream *stream, struct piece *piece, size_t size)
{
	*piece = (struct piece){ piece->data, .reach = stream->carried, .offset = stream->offset,
				 .follows_barrier = stream->met_barrier };
	stream->met_barrier = false;
	memcpy(piece->data, stream->carry, stream->carried);
	if (stream->buffer->framed)
		fill_from_frames(stream, piece, size + LOOKAHEAD);
	else
		fill_from_bytes(stream, piece, size + LOOKAHEAD);

	piece->is_last |= piece->reach < size + LOOKAHEAD;
	piece->size = piece->is_last ? piece->reach : size;
	stream->offset += piece->size;
	stream->carried = piece->reach - piece->size;
	memcpy(stream->carry, piece->data + piece->size, stream->carried);
	/* A packet that is cut off is parsed before that is noticed. */
	memset(piece->data + piece->reach, 0, LOOKAHEAD);
	return piece->size;
}
