// SPDX-License-Identifier: GPL-2.0
/* No ETMv4 packet announces the return stack. It shows in returns that no address follows. */
#include "decode/etm4/native.h"
#include "dump.h"

#define TRIAL_SIZE (256 * 1024UL)

struct trial {
	struct consumer consumer;
	/* Of the range that the last packet ended with, if any. */
	enum ending ending;
	struct silence {
		u64 branches;
		u64 silent;
	} returns, others;
};

static int note_ending(struct consumer *self, const struct event *event)
{
	((struct trial *)self)->ending = event->type == EVENT_RANGE ? event->ending : FALLS_THROUGH;
	return 0;
}

static double rate_of(const struct silence *silence)
{
	return silence->branches ? (double)silence->silent / (double)silence->branches : 0;
}

static void count_silence(struct trial *trial, const struct capture *capture,
			  const struct trace_source *source, struct blocks *blocks)
{
	struct piece piece = { .data = alloc(PIECE_ROOM(TRIAL_SIZE)) };
	struct native *native = alloc(sizeof(*native));
	u64 *position = &native->path.parser.position;
	struct emitter emitter;
	struct stream stream;

	emitter_init(&emitter, capture, source, &trial->consumer);
	native_init(native, &emitter, blocks);
	stream_open(&stream, source->buffer, source_trace_id(source));
	stream_read(&stream, &piece, TRIAL_SIZE);
	while (*position < piece.size && !native_has_stopped(native)) {
		struct silence *silence;

		trial->ending = FALLS_THROUGH;
		native_run(native, &piece, *position + 1);
		if (trial->ending == FALLS_THROUGH || native->path.knows_address)
			continue;
		silence = trial->ending == RETURNS ? &trial->returns : &trial->others;
		silence->branches++;
		silence->silent += piece.data[*position] >= FIRST_ATOM_HEADER;
	}
}

bool dump_has_return_stack(const struct capture *capture)
{
	struct blocks *blocks = blocks_create(TRIAL_SIZE, EACH_RANGE);
	struct trial trial = { .consumer = { .take = note_ending } };

	list_for_each(source, &capture->sources)
		count_silence(&trial, capture, source, blocks);
	/* Code that is not quite what ran makes any indirect branch seem silent. */
	return rate_of(&trial.returns) > 10 * rate_of(&trial.others) + 0.1;
}
