// SPDX-License-Identifier: GPL-2.0
/* Chooses a decoder for a source, and hands over to the next if that one cannot go on. */
#include "decoder.h"

/* In order of preference. The last covers everything. */
static const struct decoder_ops *const decoders[] = { &native_decoder, &opencsd_decoder };

const struct decoder_ops *decoder_named(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(decoders); i++)
		if (same(name, decoders[i]->name))
			return decoders[i];
	return NULL;
}

/* The first that covers @source, of those after @tried, which may be NULL. */
static const struct decoder_ops *next_for(const struct trace_source *source,
					  const struct decoder_ops *tried)
{
	const size_t last = ARRAY_SIZE(decoders) - 1;
	bool is_after = !tried;

	for (size_t i = 0; i < last; i++) {
		if (is_after && !decoders[i]->unsupported(source))
			return decoders[i];
		is_after |= decoders[i] == tried;
	}
	return decoders[last];
}

static int refuse(const struct decoder *decoder, const char *unsupported)
{
	return fail("%s has %s, which only libopencsd decodes; leave out --decoder",
		    source_title(decoder->source), unsupported);
}

/* Each reads from the beginning, to learn what the packets before @from left behind. */
static int start(struct decoder *decoder, const struct decoder_ops *ops, u64 from)
{
	const struct trace_source *source = decoder->source;
	struct emitter emitter;

	stream_open_source(&decoder->stream, source);
	emitter_init(&emitter, decoder->shared->job->capture, source, decoder->consumer);
	emitter.audit = decoder->shared->audit;
	decoder->ops = ops;
	decoder->state = NULL;
	decoder->unsupported = NULL;
	return ops->open(decoder, &emitter, from);
}

int decoder_open(struct decoder *decoder, const struct decode_shared *shared,
		 const struct trace_source *source, struct consumer *consumer)
{
	const struct decoder_ops *ops = shared->job->decoder ?: next_for(source, NULL);
	const char *unsupported = ops->unsupported(source);

	*decoder = (struct decoder){
		.shared = shared,
		.source = source,
		.consumer = consumer,
		.piece.data = alloc(PIECE_ROOM(shared->piece_size)),
	};
	return unsupported ? refuse(decoder, unsupported) : start(decoder, ops, 0);
}

int decoder_step(struct decoder *decoder)
{
	const struct decoder_ops *ops = decoder->ops;
	int ret = ops->step(decoder);

	if (ret <= 0 || !decoder->unsupported)
		return ret;
	decoder_close(decoder);
	if (decoder->shared->job->decoder)
		return refuse(decoder, decoder->unsupported);
	return start(decoder, next_for(decoder->source, ops), decoder->unsupported_offset) ?: 1;
}

void decoder_close(struct decoder *decoder)
{
	if (decoder->ops && decoder->state)
		decoder->ops->close(decoder);
	decoder->ops = NULL;
}
