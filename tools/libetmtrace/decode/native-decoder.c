// SPDX-License-Identifier: GPL-2.0
/* Our own decoder's row in the table of decoders, on one thread or on several. */
#include "etm4/arch/regs.h"
#include "decode/parallel/parallel.h"
#include "decoder.h"

#define CONFIGR_DATA GENMASK(17, 16)

static const char *native_unsupported(const struct trace_source *source)
{
	u64 config = source_register(source, "TRCCONFIGR", 0);

	if (!family_of(source)->has_etm4_packets)
		return "ETMv3 or PTM packets";
	if (core_of(source) != CORE_A64)
		return "a core that is not Armv8-A or later";
	if (config & (CONFIGR_INSTP0 | CONFIGR_COND | CONFIGR_DATA))
		return "data or conditional packets";
	return NULL;
}

struct state {
	struct native native;
	/* NULL if this thread does it all. */
	struct workers *workers;
};

static int native_open(struct decoder *decoder, const struct emitter *emitter, u64 from)
{
	const struct decode_shared *shared = decoder->shared;
	struct state *state = alloc(sizeof(*state));

	decoder->state = state;
	native_init(&state->native, emitter, shared->blocks);
	/* Looking ahead goes on from one piece into the next, and so does speculation. */
	if (shared->workers && !emitter->lookahead && !state->native.defers) {
		state->workers = shared->workers;
		workers_begin(state->workers, &state->native, &decoder->stream);
	}
	return 0;
}

static bool decode_piece(struct decoder *decoder, struct native *native)
{
	struct piece *piece = &decoder->piece;

	if (!stream_read(&decoder->stream, piece, decoder->shared->piece_size))
		return false;
	native_enter(native, piece);
	native_run(native, piece, piece->offset + piece->size);
	native_leave(native, piece);
	return true;
}

static int native_step(struct decoder *decoder)
{
	struct state *state = decoder->state;
	struct native *native = &state->native;

	if (!(state->workers ? workers_step(state->workers) : decode_piece(decoder, native)))
		return 0;
	decoder->unsupported = native->unsupported;
	decoder->unsupported_offset = native->unsupported_offset;
	return native->emitter.ret ?: 1;
}

static void native_close(struct decoder *decoder)
{
	const struct state *state = decoder->state;

	if (state->workers)
		workers_end(state->workers);
}

const struct decoder_ops native_decoder = {
	.name = "native",
	.unsupported = native_unsupported,
	.open = native_open,
	.step = native_step,
	.close = native_close,
};
