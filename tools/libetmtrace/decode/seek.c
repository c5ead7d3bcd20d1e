// SPDX-License-Identifier: GPL-2.0
/* Finds the part of a buffer that holds a period, by bisection. The trace is its own index. */
#include "decode.h"
#include "decode/etm4/packet.h"

#define PIECE_SIZE 1024
/* Decoding so many bytes too many takes no longer than more probes would. */
#define CLOSE_ENOUGH (16 * 1024)

struct probe {
	const struct clock *clock;
	const struct trace_source *source;
	struct stream stream;
	u8 room[PIECE_ROOM(PIECE_SIZE)];
};

/*
 * The time of the first timestamp after the first sync point in the bytes from @start to @end;
 * or else ~0. The stream is left a little beyond it.
 */
static u64 first_time(struct probe *probe, u64 start, u64 end)
{
	const struct packet_caps caps = packet_caps_of(probe->source);
	struct piece piece = { .data = probe->room };
	struct parser parser = {};
	struct packet packet;

	stream_seek(&probe->stream, start, end);
	while (stream_read(&probe->stream, &piece, PIECE_SIZE)) {
		if (piece.follows_barrier || piece.begins_fragment)
			parser = (struct parser){ .position = piece.offset };
		while (parser.position < piece.offset + piece.size) {
			parse_packet(&parser, &caps, &piece, &packet);
			if (packet.type == PACKET_TIMESTAMP)
				return clock_time(probe->clock, packet.value);
		}
	}
	return ~0ULL;
}

/* Returns an offset whose first time is before @time, or 0; and in *@end, one past a later time. */
static u64 bisect(struct probe *probe, u64 time, u64 *end)
{
	u64 low = 0, high = *end;

	while (high - low > CLOSE_ENOUGH) {
		u64 middle = low + (high - low) / 2, found = first_time(probe, middle, high);

		if (found < time) {
			low = middle;
			continue;
		}
		/* What follows a timestamp decides whether it counts. */
		if (found != ~0ULL)
			*end = min_t(u64, *end, probe->stream.consumed + CLOSE_ENOUGH);
		high = middle;
	}
	return low;
}

void source_seek(struct trace_source *source, const struct clock *clock, u64 from, u64 to)
{
	struct probe *probe = alloc(sizeof(*probe));
	u64 size = buffer_size(source->buffer), end = size;

	if (!family_of(source)->has_etm4_packets)
		return;
	*probe = (struct probe){ .clock = clock, .source = source };
	stream_open(&probe->stream, source->buffer, source_trace_id(source));
	if (to != ~0ULL)
		bisect(probe, to + 1, &end);
	source->part.end = end;
	source->part.until = to;
	source->part.start = from ? bisect(probe, from, &end) : 0;
}
