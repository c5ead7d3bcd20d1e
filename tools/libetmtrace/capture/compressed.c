// SPDX-License-Identifier: GPL-2.0
/* Each zstd frame stands alone and has a checksum, so memory is flat and damage stays local. */
#include <endian.h>
#include <zstd.h>

#include "folder.h"

/* The run is held meanwhile, so speed matters more than size. */
#define LEVEL	       1
#define MAX_COMPRESSED ZSTD_COMPRESSBOUND(MAX_EXPANDED)

/* Returns a zstd frame of no bytes unless one of ours begins there. */
static struct zstd_frame frame_at(const u8 *data, size_t size)
{
	size_t compressed = ZSTD_findFrameCompressedSize(data, min_t(size_t, size, MAX_COMPRESSED));
	u64 expanded = ZSTD_getFrameContentSize(data, size);

	if (ZSTD_isError(compressed) || expanded > MAX_EXPANDED)
		return (struct zstd_frame){};
	return (struct zstd_frame){ .compressed = { .data = data, .size = compressed },
				    .size = expanded };
}

static void find_frames(struct trace_buffer *buffer, struct bytes file)
{
	const u32 magic = htole32(ZSTD_MAGICNUMBER);

	for (size_t at = 0; at < file.size;) {
		const u8 *start = file.data + at, *next;
		struct zstd_frame frame = frame_at(start, file.size - at);

		if (!frame.compressed.size) {
			next = memmem(start + 1, file.size - at - 1, &magic, sizeof(magic));
			/* It was cut off, which etmctl.ini shows. */
			if (!next)
				return;
			frame.compressed = (struct bytes){ .data = start, .size = next - start };
		}
		frame.offset = buffer_size(buffer);
		list_append(&buffer->zstd_frames, frame);
		at += frame.compressed.size;
	}
}

int buffer_map(struct trace_buffer *buffer, const char *path)
{
	struct buffer_reader reader;
	struct bytes file;

	if (!buffer->is_compressed)
		return map_file(path, &buffer->bytes);
	if (map_file(path, &file))
		return FAILED;
	if (file.size && ZSTD_findFrameCompressedSize(file.data, file.size) == file.size &&
	    !frame_at(file.data, file.size).compressed.size)
		return fail("%s was not compressed by etmctl; expand it with 'zstd -d'", path);

	find_frames(buffer, file);
	reader_open(&reader, buffer);
	buffer->wrapped |= reader_next(&reader, 0) && starts_with_barrier(reader.bytes);
	return 0;
}

static int append_frames(struct capture_folder *folder, const char *name, struct bytes *bytes,
			 ZSTD_CCtx *context, u8 *room)
{
	ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, LEVEL);
	ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, true);
	while (bytes->size) {
		size_t taken = min_t(size_t, bytes->size, MAX_EXPANDED);
		struct bytes frame = { .data = room };

		frame.size = ZSTD_compress2(context, room, MAX_COMPRESSED, bytes->data, taken);
		if (ZSTD_isError(frame.size))
			return fail("cannot compress %s: %s", name, ZSTD_getErrorName(frame.size));
		if (folder_append_whole(folder, name, frame))
			return FAILED;
		*bytes = (struct bytes){ .data = bytes->data + taken, .size = bytes->size - taken };
	}
	return 0;
}

int folder_append_compressed(struct capture_folder *folder, const char *name, struct bytes *bytes)
{
	ZSTD_CCtx *context;
	u8 *room;
	int ret;

	if (folder_append(folder, name, (struct bytes){}))
		return FAILED;
	context = ZSTD_createCCtx();
	room = malloc(MAX_COMPRESSED);
	ret = context && room ? append_frames(folder, name, bytes, context, room) :
				fail_for_memory();
	free(room);
	ZSTD_freeCCtx(context);
	return ret;
}

void reader_open(struct buffer_reader *reader, const struct trace_buffer *buffer)
{
	*reader = (struct buffer_reader){ .buffer = buffer, .bytes = buffer->bytes };
	if (buffer->zstd_frames.count)
		reader->room = alloc(MAX_KEPT + MAX_EXPANDED);
}

void reader_seek(struct buffer_reader *reader, u64 offset)
{
	const struct trace_buffer *buffer = reader->buffer;
	size_t next = 0;

	if (!buffer->zstd_frames.count)
		return;
	while (offset && next + 1 < buffer->zstd_frames.count &&
	       buffer->zstd_frames.at[next + 1].offset <= offset)
		next++;
	reader->next_frame = next;
	reader->offset = buffer->zstd_frames.at[next].offset;
	reader->bytes.size = 0;
	reader->fault = NULL;
}

bool reader_next(struct buffer_reader *reader, size_t kept)
{
	const struct zstd_frame *frame;
	size_t size;

	if (reader->next_frame == reader->buffer->zstd_frames.count)
		return false;
	frame = &reader->buffer->zstd_frames.at[reader->next_frame];
	kept = min_t(size_t, kept, reader->bytes.size);
	if (kept)
		memmove(reader->room, reader->bytes.data + reader->bytes.size - kept, kept);
	reader->bytes = (struct bytes){ .data = reader->room, .size = kept };
	reader->offset = frame->offset - kept;

	size = ZSTD_decompress(reader->room + kept, frame->size, frame->compressed.data,
			       frame->compressed.size);
	if (ZSTD_isError(size)) {
		reader->fault = ZSTD_getErrorName(size);
		return false;
	}
	reader->bytes.size += size;
	reader->next_frame++;
	return true;
}

bool reader_skip_damage(struct buffer_reader *reader)
{
	const struct zstd_frame *frame;

	if (reader->next_frame == reader->buffer->zstd_frames.count)
		return false;
	frame = &reader->buffer->zstd_frames.at[reader->next_frame++];
	reader->bytes.size = 0;
	reader->offset = frame->offset + frame->size;
	return true;
}
