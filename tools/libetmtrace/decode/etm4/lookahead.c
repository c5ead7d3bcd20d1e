// SPDX-License-Identifier: GPL-2.0
/* A second reader of a source's packets, ahead of the decoder. */
#include "lookahead.h"
#include "packet.h"

#define PIECE_SIZE 4096

struct lookahead {
	struct stream stream;
	struct piece piece;
	struct packet_caps caps;
	struct parser parser;
	struct packet last;
	u8 room[PIECE_ROOM(PIECE_SIZE)];
};

struct lookahead *lookahead_create(const struct trace_source *source)
{
	struct lookahead *lookahead = alloc(sizeof(*lookahead));

	stream_open_source(&lookahead->stream, source);
	lookahead->piece.data = lookahead->room;
	lookahead->caps = packet_caps_of(source);
	return lookahead;
}

/* Returns false at the end. */
static bool read_packet(struct lookahead *lookahead)
{
	struct piece *piece = &lookahead->piece;

	while (lookahead->parser.position >= piece->offset + piece->size) {
		if (!stream_read(&lookahead->stream, piece, PIECE_SIZE))
			return false;
		if (piece->follows_barrier || piece->begins_fragment)
			lookahead->parser = (struct parser){ .position = piece->offset };
	}
	parse_packet(&lookahead->parser, &lookahead->caps, piece, &lookahead->last);
	return true;
}

bool lookahead_next_timestamp(struct lookahead *lookahead, u64 offset, u64 *timestamp)
{
	while (lookahead->last.type != PACKET_TIMESTAMP || lookahead->last.offset < offset)
		if (!read_packet(lookahead))
			return false;
	*timestamp = lookahead->last.value;
	return true;
}

bool lookahead_finds_sync_beside(struct lookahead *lookahead, u64 timestamp)
{
	const struct packet *last = &lookahead->last;
	bool has_sync = false, has_timestamp = false;

	while (read_packet(lookahead)) {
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
