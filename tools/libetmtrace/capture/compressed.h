/* SPDX-License-Identifier: GPL-2.0 */
/* A buffer's file as a series of zstd frames, and a reader for buffers of either kind. */
#ifndef CAPTURE_COMPRESSED_H
#define CAPTURE_COMPRESSED_H

#include "util/util.h"

#define COMPRESSED_SUFFIX ".zst"
#define MAX_EXPANDED	  (256 * 1024UL)
/* The most that reader_next() can keep. */
#define MAX_KEPT 32

struct capture_folder;
struct trace_buffer;

struct zstd_frame {
	struct bytes compressed;
	/* How many bytes the zstd frames before it expand to, and it does; 0 if that is damaged. */
	u64 offset;
	size_t size;
};

/* Maps the file at @path, which is compressed if @buffer says so. */
int buffer_map(struct trace_buffer *buffer, const char *path);
/* Moves *@bytes on past what it added. If it fails, the file still ends with a whole zstd frame. */
int folder_append_compressed(struct capture_folder *folder, const char *name, struct bytes *bytes);

/* It has all of a plain buffer's bytes from the start, and none of a compressed one's. */
struct buffer_reader {
	const struct trace_buffer *buffer;
	struct bytes bytes;
	/* Where those are in the buffer. */
	u64 offset;
	size_t next_frame;
	u8 *room;
	/* Why the last zstd frame that would not expand did not; NULL if all did. */
	const char *fault;
};

void reader_open(struct buffer_reader *reader, const struct trace_buffer *buffer);
/* Makes the next frame the one that has @offset, and lets go of what it has expanded. */
void reader_seek(struct buffer_reader *reader, u64 offset);
/* Adds the next frame to the last @kept bytes. Returns false at the end, or at damage. */
bool reader_next(struct buffer_reader *reader, size_t kept);
/* After that: leaves the damaged zstd frame out, or returns false if this is the end. */
bool reader_skip_damage(struct buffer_reader *reader);

#endif
