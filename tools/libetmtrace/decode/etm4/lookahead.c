// SPDX-License-Identifier: GPL-2.0
/* A second reader of ETMv4's packets, ahead of the decoder. */
#include "decode/lookahead.h"
#include "packet.h"

#define PIECE_SIZE 4096

struct reader {
	struct lookahead lookahead;
	struct stream stream;
	struct piece piece;
	struct packet_caps caps;
	struct parser parser;
	struct packet last;
	u8 room[PIECE_ROOM(PIECE_SIZE)];
};

/* Returns false at the end. */
static bool read_packet(struct reader *reader)
{
	struct piece *piece = &reader->piece;

	while (reader->parser.position >= piece->offset + piece->size) {
		if (!stream_read(&reader->stream, piece, PIECE_SIZE))
			return false;
		if (piece->follows_barrier || piece->begins_fragment)
			reader->parser = (struct parser){ .position = piece->offset };
	}
	parse_packet(&reader->parser, &reader->caps, piece, &reader->last);
	return true;
}

static bool next_timestamp(struct lookahead *self, u64 offset, u64 *timestamp)
{
	struct reader *reader = (struct reader *)self;

	while (reader->last.type != PACKET_TIMESTAMP || reader->last.offset < offset) {
		if (!read_packet(reader))
			return false;
		if (reader->last.type == PACKET_TRACE_ON)
			self->last_gap = reader->last.offset;
	}
	*timestamp = reader->last.value;
	return true;
}

struct lookahead *etm4_lookahead_create(const struct trace_source *source)
{
	struct reader *reader = alloc(sizeof(*reader));

	reader->lookahead.next_timestamp = next_timestamp;
	stream_open_source(&reader->stream, source);
	reader->piece.data = reader->room;
	reader->caps = packet_caps_of(source);
	return &reader->lookahead;
}

bool etm4_lookahead_finds_sync_beside(struct lookahead *self, u64 timestamp)
{
	struct reader *reader = (struct reader *)self;
	const struct packet *last = &reader->last;
	bool has_sync = false, has_timestamp = false;

	while (read_packet(reader)) {
		if (last->type == PACKET_TRACE_ON && has_timestamp)
			return has_sync;
		has_timestamp |= last->type == PACKET_TIMESTAMP && last->value == timestamp;
		if (last->type == PACKET_TRACE_INFO)
			has_sync = true;
		else if (last->type == PACKET_ATOMS || last->type == PACKET_EXCEPTION)
			has_sync = false;
	}
	return true;
}
