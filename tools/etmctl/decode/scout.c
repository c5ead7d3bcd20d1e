// SPDX-License-Identifier: GPL-2.0
/* A second reader of a source's packets, ahead of the decoder. */
#include "emitter.h"

#define PIECE_SIZE 4096

struct scout {
	struct stream stream;
	struct piece piece;
	struct dialect dialect;
	struct parser parser;
	struct packet last;
	u8 room[PIECE_ROOM(PIECE_SIZE)];
};

struct scout *scout_create(const struct trace_source *source)
{
	struct scout *scout = alloc(sizeof(*scout));

	stream_open(&scout->stream, source->buffer, source_trace_id(source));
	scout->piece.data = scout->room;
	scout->dialect = dialect_of(source);
	return scout;
}

bool scout_next_timestamp(struct scout *scout, u64 offset, u64 *timestamp)
{
	struct piece *piece = &scout->piece;

	while (scout->last.type != PACKET_TIMESTAMP || scout->last.offset < offset) {
		if (scout->parser.position < piece->offset + piece->size)
			parse_packet(&scout->parser, &scout->dialect, piece, &scout->last);
		else if (!stream_read(&scout->stream, piece, PIECE_SIZE))
			return false;
		else if (piece->follows_barrier)
			scout->parser = (struct parser){ piece->offset };
	}
	*timestamp = scout->last.value;
	return true;
}
