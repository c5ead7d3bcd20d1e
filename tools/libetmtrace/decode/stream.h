/* SPDX-License-Identifier: GPL-2.0 */
/* One source's bytes, taken out of a trace buffer a piece at a time. */
#ifndef DECODE_STREAM_H
#define DECODE_STREAM_H

#include "capture/capture.h"

#define NR_TRACE_IDS 128
/* The rest are the formatter's own: padding, triggers and flushes. */
#define FIRST_SOURCE_ID 0x01
#define LAST_SOURCE_ID	0x6f

/* No packet is longer. */
#define LOOKAHEAD 64
/* The memory that a piece of @size bytes needs. */
#define PIECE_ROOM(size) ((size) + 2 * LOOKAHEAD + 2 * FRAME_SIZE)

/* The packets that begin in @size bytes. The last may run on, as far as @reach. */
struct piece {
	u8 *data;
	size_t size;
	size_t reach;
	/* Of its first byte, among the source's bytes. */
	u64 offset;
	/* What it is a part of; NULL if the buffer has no fragments. */
	const struct fragment *fragment;
	bool begins_fragment;
	/* A barrier, or the end of the fragment or the buffer, comes next, so @reach is @size. */
	bool is_last;
	bool follows_barrier;
};

struct stream {
	const struct trace_buffer *buffer;
	struct buffer_reader reader;
	u8 wanted_id;
	u8 current_id;
	/* How far the buffer has been read, and how much of that has been handed out. */
	size_t consumed;
	u64 offset;
	/* Where in the buffer it stops. */
	u64 end;
	bool met_barrier;
	/* The one that is being read, if the buffer has any, and whether it has given a piece. */
	const struct fragment *fragment;
	bool has_begun_fragment;
	/* How many pieces followed a barrier only for a fragment's loss, or a damaged zstd frame. */
	u64 fragment_losses;
	bool owes_loss;
	u64 damaged_frames;
	/* The last piece's lookahead, which begins the next. */
	u8 carry[LOOKAHEAD + FRAME_SIZE];
	size_t carried;
	u64 bytes_by_id[NR_TRACE_IDS];
};

void stream_open(struct stream *stream, const struct trace_buffer *buffer, unsigned int id);
/* Begins again, for only the buffer's bytes from about @start to @end. Offsets count from there. */
void stream_seek(struct stream *stream, u64 start, u64 end);
/* For all of @source's trace, or the part that was sought. */
void stream_open_source(struct stream *stream, const struct trace_source *source);
/* Skips to the end if @other, which has been read whole, met none of its bytes. */
void stream_learn(struct stream *stream, const struct stream *other);
/* Fills @piece's memory with about @size bytes. Returns false when there are no more. */
bool stream_read(struct stream *stream, struct piece *piece, size_t size);

#endif
