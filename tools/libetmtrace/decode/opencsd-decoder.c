// SPDX-License-Identifier: GPL-2.0
/* libopencsd's row in the table of decoders. */
#include "decode/opencsd/opencsd.h"
#include "decoder.h"

static const char *opencsd_unsupported(const struct trace_source *source)
{
	return NULL;
}

static int opencsd_open(struct decoder *decoder, const struct emitter *emitter, u64 from)
{
	decoder->state = alloc(sizeof(struct opencsd));
	return opencsd_init(decoder->state, emitter, from);
}

static int opencsd_step(struct decoder *decoder)
{
	if (!stream_read(&decoder->stream, &decoder->piece, decoder->shared->piece_size))
		return 0;
	return opencsd_decode(decoder->state, &decoder->piece) ?: 1;
}

static void opencsd_close(struct decoder *decoder)
{
	struct opencsd *opencsd = decoder->state;

	tree_destroy(&opencsd->tree);
}

const struct decoder_ops opencsd_decoder = {
	.name = "opencsd",
	.unsupported = opencsd_unsupported,
	.open = opencsd_open,
	.step = opencsd_step,
	.close = opencsd_close,
};
