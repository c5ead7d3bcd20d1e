// SPDX-License-Identifier: GPL-2.0
/* Our decoder and all that follows it. Chunks of small pieces must change nothing. */
#include "decode/parallel/parallel.h"
#include "decoding/fake.h"
#include "fuzz.h"

enum {
	IS_ETE = BIT(0),
	RETURN_STACK = BIT(1),
	HAS_CLOCK = BIT(2),
	TRIMS = BIT(3),
	MERGES = BIT(4),
	ADDS_UP = BIT(5),
};

#define SMALL_PIECE 300

static u64 digest_in_pieces(const struct capture *capture, bool chunks)
{
	const struct trace_source *source = capture->sources.at;
	struct native *native = alloc(sizeof(*native)), *fresh = alloc(sizeof(*fresh));
	struct chunk *chunk = chunk_create(SMALL_PIECE);
	struct emitter emitter;
	struct digest digest;
	struct stream stream;

	digest_init(&digest);
	emitter_init(&emitter, capture, source, &digest.consumer);
	native_init(native, &emitter, blocks_create(0, EACH_RANGE));
	*fresh = *native;
	stream_open(&stream, source->buffer, 0);
	while (!native_has_stopped(native) && chunk_read(chunk, &stream, SMALL_PIECE)) {
		if (chunks && !emitter.lookahead)
			chunk_decode(chunk, fresh, native->blocks);
		chunk_use(chunk, native);
	}
	return digest.of_all;
}

static void add_features(struct capture *capture, u8 choices)
{
	static const u32 loop[] = { NOP, WFI, B_NE(-2), RET };

	if (choices & HAS_CLOCK) {
		capture->clock = (struct clock){ .rate = 1000, .timestamp = 50, .time = 1000000 };
		fake_exec(capture, 2000000, WALK_TID,
			  fake_program(WALK_USER, loop, ARRAY_SIZE(loop)));
		list_append(&capture->history.entries, (struct history_entry){ .kind = HISTORY_MARK,
									       .time = 3000000,
									       .name = "" });
	}
	if (choices & TRIMS) {
		list_append(&capture->threads, WALK_TID);
		list_append(&capture->sources.at[0].starts, WALK_USER + 0x40);
		list_append(&capture->sources.at[0].stops, WALK_USER + 0x80);
	}
}

void fuzz(struct bytes input)
{
	u8 choices = input.size ? input.data[0] : 0;
	struct capture capture = {};
	struct writer writer = {};
	struct decode_job *job;
	struct digest digest;

	send_sync(&writer);
	send_context(&writer, WALK_USER, 0, WALK_TID);
	if (input.size)
		send_raw(&writer, input.data + 1, input.size - 1);
	walk_add_code(&capture);
	for (int i = 0; i < (choices & MERGES ? 2 : 1); i++)
		fake_source(&capture, choices & IS_ETE ? PROTOCOL_ETE : PROTOCOL_ETM4,
			    CONFIGR_CID | CONFIGR_TS | (choices & RETURN_STACK ? CONFIGR_RS : 0),
			    fake_buffer(writer_bytes(&writer), false));
	add_features(&capture, choices);

	job = job_for(&capture);
	job->threads = capture.threads;
	job->decoder = &native_decoder;
	job->detail = choices & ADDS_UP ? TALLIES : JOINED_RANGES;
	job->in_time_order = job->detail != TALLIES;
	digest_init(&digest);
	if (!decode(job, &digest.consumer))
		decode_losses(job);
	if (input.size > SMALL_PIECE)
		must(digest_in_pieces(&capture, true) == digest_in_pieces(&capture, false));
}
