// SPDX-License-Identifier: GPL-2.0
/* Formatter frames, from a sink or a port. The size of the pieces must not matter. */
#include "capture/import/dstream.h"
#include "decode/stream.h"
#include "fuzz.h"

static struct bytes unpack(const struct trace_buffer *buffer, size_t piece_size)
{
	struct piece piece = { .data = alloc(PIECE_ROOM(piece_size)) };
	u8 *all = alloc(buffer->bytes.size);
	struct stream stream;

	stream_open(&stream, buffer, 0x10);
	while (stream_read(&stream, &piece, piece_size))
		memcpy(all + piece.offset, piece.data, piece.reach);
	must(stream.offset == stream.bytes_by_id[0x10]);
	return (struct bytes){ .data = all, .size = stream.offset };
}

static void compare(struct bytes frames)
{
	struct trace_buffer buffer = { .name = "", .bytes = frames, .framed = true };
	struct bytes small = unpack(&buffer, 7), large = unpack(&buffer, 4096);

	must(small.size == large.size && !memcmp(small.data, large.data, small.size));
}

void fuzz(struct bytes input)
{
	compare(input);
	compare(dstream_frames(input));
}
