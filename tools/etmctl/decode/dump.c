// SPDX-License-Identifier: GPL-2.0
/* Makes a capture of a sink's bare contents, by working out what nobody wrote down. */
#include "config/compile.h"
#include "native.h"

#define PIECE_SIZE (16 * 1024UL)
/* Enough to show whether the return stack was on. */
#define TRIAL_SIZE (256 * 1024UL)

/* Packets announce these themselves, so it does no harm to expect them. */
#define ASSUMED_CONFIG (CONFIGR_CID | CONFIGR_VMID | CONFIGR_TS)

static bool has_sync(const struct trace_buffer *buffer, unsigned int id, struct stream *stream)
{
	u8 room[PIECE_ROOM(PIECE_SIZE)];
	struct piece piece = { room };

	stream_open(stream, buffer, id);
	while (stream_read(stream, &piece, PIECE_SIZE))
		if (find_sync(&piece, piece.data))
			return true;
	return false;
}

static void add_source(struct capture *capture, struct trace_buffer *buffer, unsigned int id,
		       const struct etmx_caps *caps)
{
	struct trace_source source = { buffer->name, PROTOCOL_ETM4, "ARM-AA64", .buffer = buffer };

	list_append(&source.registers, (struct named_value){ "TRCCONFIGR", ASSUMED_CONFIG });
	list_append(&source.registers, (struct named_value){ "TRCTRACEIDR", id });
	for (unsigned int i = 0; i < 3; i++)
		list_append(&source.registers,
			    (struct named_value){ format("TRCIDR%u", i), caps->idr[i] });
	list_append(&capture->sources, source);
}

/* Damage makes up IDs, but seldom a sync point under one. */
static void find_sources(struct capture *capture, struct trace_buffer *buffer,
			 const struct etmx_caps *caps)
{
	struct stream all, one;

	/* No frame has this ID, so the whole buffer is read. */
	has_sync(buffer, NR_TRACE_IDS, &all);
	for (unsigned int id = FIRST_SOURCE_ID; id <= LAST_SOURCE_ID; id++)
		if (all.bytes_by_id[id] && has_sync(buffer, id, &one))
			add_source(capture, buffer, id, caps);
}

/* No packet announces the return stack. It shows in returns that no address follows. */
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
	struct piece piece = { alloc(PIECE_ROOM(TRIAL_SIZE)) };
	struct native *native = alloc(sizeof(*native));
	u64 *position = &native->path.parser.position;
	struct emitter emitter;
	struct stream stream;

	emitter_init(&emitter, capture, source, &trial->consumer);
	native_init(native, &emitter, blocks, false);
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

static bool has_return_stack(const struct capture *capture)
{
	struct blocks *blocks = blocks_create(TRIAL_SIZE);
	struct trial trial = { { note_ending } };

	list_for_each(source, &capture->sources)
		count_silence(&trial, capture, source, blocks);
	/* Code that is not quite what ran makes any indirect branch seem silent. */
	return rate_of(&trial.returns) > 10 * rate_of(&trial.others) + 0.1;
}

int dump_read(const char *path, const char *core, const struct strings *images,
	      struct capture *capture)
{
	struct trace_buffer *buffer = alloc(sizeof(*buffer));
	struct etmx_caps caps;
	int ret;

	*capture = (struct capture){};
	*buffer = (struct trace_buffer){ basename(path), .framed = true };
	ret = core_caps(core, &caps) ?: map_file(path, &buffer->bytes);
	list_for_each(image, images)
		ret = ret ?: space_add_image(&capture->shared, *image);
	if (ret)
		return ret;

	find_sources(capture, buffer, &caps);
	if (!capture->sources.count)
		return fail(
			"%s has no sync point under any trace ID; it must be the binary formatter frames of an ETB, ETF or ETR",
			path);
	capture_assemble(capture);
	if (!has_return_stack(capture))
		return 0;
	note("%s seems to have been traced with a return stack, and is decoded so", path);
	list_for_each(source, &capture->sources)
		source->registers.at[0].value |= CONFIGR_RS;
	return 0;
}
