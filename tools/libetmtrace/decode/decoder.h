/* SPDX-License-Identifier: GPL-2.0 */
/* One source's bytes, and the decoder that is at work on them. */
#ifndef DECODE_DECODER_H
#define DECODE_DECODER_H

#include "decode.h"
#include "emitter.h"
#include "stream.h"

/* What the sources of a job share. */
struct decode_shared {
	const struct decode_job *job;
	struct blocks *blocks;
	struct consumer *audit;
	/* NULL if there is one thread. */
	struct workers *workers;
	size_t piece_size;
};

struct decoder {
	const struct decode_shared *shared;
	const struct trace_source *source;
	struct consumer *consumer;
	struct stream stream;
	/* Room for the next piece. */
	struct piece piece;
	/* NULL unless it is open. */
	const struct decoder_ops *ops;
	void *state;
	/* Set by a step that cannot go on: what it met, and the first offset not yet reported. */
	const char *unsupported;
	u64 unsupported_offset;
};

struct decoder_ops {
	/* As --decoder takes it. */
	const char *name;
	/* What it does not cover in @source's registers, in words; or NULL. */
	const char *(*unsupported)(const struct trace_source *source);
	/* Sets @decoder->state. Events from before offset @from have been reported already. */
	int (*open)(struct decoder *decoder, const struct emitter *emitter, u64 from);
	/* As decoder_step(). */
	int (*step)(struct decoder *decoder);
	/* Called even if open() failed. */
	void (*close)(struct decoder *decoder);
};

/* @decoder must then stay where it is, and needs decoder_close() even if this fails. */
int decoder_open(struct decoder *decoder, const struct decode_shared *shared,
		 const struct trace_source *source, struct consumer *consumer);
/* Decodes one more piece. Returns 1 if there was one, 0 at the end, or a failure. */
int decoder_step(struct decoder *decoder);
/* It does nothing the second time. */
void decoder_close(struct decoder *decoder);

#endif
