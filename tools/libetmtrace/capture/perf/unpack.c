// SPDX-License-Identifier: GPL-2.0
/* Uncompresses what was recorded with -z. */
#include <zstd.h>

#include "perf.h"

struct unpacker {
	ZSTD_DStream *stream;
	ZSTD_outBuffer out;
};

static void unpacker_free(void *data)
{
	const struct unpacker *unpacker = data;

	ZSTD_freeDStream(unpacker->stream);
	free(unpacker->out.dst);
}

struct unpacker *unpacker_create(void)
{
	struct unpacker *unpacker = alloc(sizeof(*unpacker));

	cleanup_add(unpacker_free, unpacker);
	return unpacker;
}

static int make_room(ZSTD_outBuffer *out)
{
	size_t size = 2 * out->size ?: ZSTD_DStreamOutSize();
	void *grown = realloc(out->dst, size);

	if (!grown)
		return fail_for_memory();
	out->dst = grown;
	out->size = size;
	return 0;
}

int unpacker_feed(struct unpacker *unpacker, struct bytes packed, struct bytes *waiting)
{
	ZSTD_inBuffer in = { .src = packed.data, .size = packed.size };
	ZSTD_outBuffer *out = &unpacker->out;

	unpacker->stream = unpacker->stream ?: ZSTD_createDStream();
	if (!unpacker->stream)
		return fail_for_memory();
	while (in.pos < in.size || out->pos == out->size) {
		size_t result;

		if (out->pos == out->size && make_room(out))
			return FAILED;
		result = ZSTD_decompressStream(unpacker->stream, out, &in);
		if (ZSTD_isError(result))
			return fail("its compressed data is damaged (%s)",
				    ZSTD_getErrorName(result));
	}
	*waiting = (struct bytes){ .data = out->dst, .size = out->pos };
	return 0;
}

void unpacker_keep(struct unpacker *unpacker, size_t left)
{
	ZSTD_outBuffer *out = &unpacker->out;

	memmove(out->dst, (u8 *)out->dst + (out->pos - left), left);
	out->pos = left;
}

int unpack_frame(struct bytes *bytes)
{
	struct bytes start = *bytes;
	struct unpacker *unpacker;
	int ret;

	if (take_u32(&start) != ZSTD_MAGICNUMBER)
		return 0;
	/* Padding may follow it. */
	bytes->size = min_t(size_t, ZSTD_findFrameCompressedSize(bytes->data, bytes->size),
			    bytes->size);
	unpacker = unpacker_create();
	ret = unpacker_feed(unpacker, *bytes, bytes);
	ZSTD_freeDStream(unpacker->stream);
	unpacker->stream = NULL;
	return ret;
}
