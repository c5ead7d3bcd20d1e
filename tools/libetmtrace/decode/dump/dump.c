// SPDX-License-Identifier: GPL-2.0
/*
 * Makes a capture of bare trace, by working out what nobody wrote down: how the bytes are laid
 * out, and how the unit was set up. Each possibility is tried on a sample, and the one that
 * decodes best is taken.
 */
#include "etm4/arch/regs.h"
#include "capture/import/dstream.h"
#include "decode/stream.h"
#include "dump.h"

#define PIECE_SIZE  (16 * 1024UL)
#define SAMPLE_SIZE (64 * 1024UL)
/* A trial scores 1 for each range. Misread bytes give those too, but seldom a return to a call. */
#define SCORE_FOR_RETURN 1000
#define SCORE_FOR_DAMAGE (-20)
#define MAX_DEPTH	 64

/* Packets announce these themselves, so it does no harm to expect them. */
#define ASSUMED_CONFIGR (CONFIGR_CID | CONFIGR_VMID | CONFIGR_TS)
#define ASSUMED_ETMCR	BIT(28)

/* The bits of ETMCR that change the packets, and that none announces. */
static const struct {
	u32 bits;
	const char *name;
} etmcr_options[] = {
	{ .bits = BIT(12), .name = "cycle counts" },
	{ .bits = GENMASK(15, 14), .name = "context IDs" },
	{ .bits = BIT(29), .name = "a return stack" },
};

/* Below these come frames that start at that offset. */
enum { LAYOUT_UNFRAMED = FRAME_SIZE, LAYOUT_PORT, NR_LAYOUTS };

struct guess {
	unsigned int layout;
	/* A bit for each of etmcr_options[]. */
	unsigned int options;
};

static bool is_etm4(const struct dump_core *core)
{
	return trace_families[core->protocol]->has_etm4_packets;
}

static bool has_sync(const struct dump_core *core, const struct trace_buffer *buffer,
		     unsigned int id, struct stream *stream)
{
	static const u8 sync[] = { [11] = 0x80 };
	const size_t size = is_etm4(core) ? sizeof(sync) : sizeof(sync) / 2;
	u8 room[PIECE_ROOM(PIECE_SIZE)];
	struct piece piece = { .data = room };

	stream_open(stream, buffer, id);
	while (stream_read(stream, &piece, PIECE_SIZE))
		if (memmem(piece.data, piece.reach, sync + sizeof(sync) - size, size))
			return true;
	return false;
}

static void add_source(struct capture *capture, const struct dump_core *core, struct guess guess,
		       struct trace_buffer *buffer, unsigned int id)
{
	struct trace_source source = {
		.name = buffer->name,
		.protocol = core->protocol,
		.core_type = core->core_type,
		.buffer = buffer,
	};
	u32 config = is_etm4(core) ? ASSUMED_CONFIGR : ASSUMED_ETMCR;

	for (size_t i = 0; i < ARRAY_SIZE(etmcr_options); i++)
		if (guess.options & BIT(i))
			config |= etmcr_options[i].bits;
	source_add_register(&source, is_etm4(core) ? "TRCCONFIGR" : "ETMCR", config);
	source_add_register(&source, family_of(&source)->trace_id_register, id);
	for (const struct named_value *reg = core->registers; reg->name; reg++)
		source_add_register(&source, reg->name, reg->value);
	list_append(&capture->sources, source);
}

/* Damage makes up IDs, but seldom a sync point under one. */
static void add_sources(struct capture *capture, const struct dump_core *core, struct guess guess,
			const char *name, struct bytes dump)
{
	struct trace_buffer *buffer = alloc(sizeof(*buffer));
	size_t skipped = min_t(size_t, guess.layout % FRAME_SIZE, dump.size);
	struct stream all, one;

	*buffer = (struct trace_buffer){ .name = name, .framed = guess.layout != LAYOUT_UNFRAMED };
	if (guess.layout == LAYOUT_PORT)
		buffer->bytes = port_frames(dump);
	else if (dump.size)
		buffer->bytes = (struct bytes){ .data = dump.data + skipped,
						.size = dump.size - skipped };

	/* No frame has this ID, so all are read. */
	if (has_sync(core, buffer, NR_TRACE_IDS, &all))
		add_source(capture, core, guess, buffer, 0);
	for (unsigned int id = FIRST_SOURCE_ID; id <= LAST_SOURCE_ID; id++)
		if (all.bytes_by_id[id] && has_sync(core, buffer, id, &one))
			add_source(capture, core, guess, buffer, id);
}

struct scorer {
	struct consumer consumer;
	s64 score;
	/* How the last range ended, and a ring of the addresses that calls are to return to. */
	enum ending ending;
	u64 calls[MAX_DEPTH];
	unsigned int depth;
};

static int score_event(struct consumer *self, const struct event *event)
{
	struct scorer *scorer = (struct scorer *)self;

	if (event->type == EVENT_BAD_PACKET)
		scorer->score += SCORE_FOR_DAMAGE;
	if (event->type != EVENT_RANGE)
		return 0;
	scorer->score++;
	if (scorer->ending == RETURNS && event->start == scorer->calls[--scorer->depth % MAX_DEPTH])
		scorer->score += SCORE_FOR_RETURN;
	if (event->ending == CALLS)
		scorer->calls[scorer->depth++ % MAX_DEPTH] = event->end;
	scorer->ending = event->ending;
	return 0;
}

/* Returns false if @guess finds no sync point. */
static bool try_guess(const struct capture *capture, const struct dump_core *core,
		      struct guess guess, struct bytes sample, s64 *score)
{
	struct capture trial = { .shared = capture->shared };
	struct decode_job job = { .capture = &trial, .jobs = 1 };
	struct arena arena = {}, *usual = alloc_from(&arena);
	struct scorer scorer = { .consumer.take = score_event };
	bool decodes;

	add_sources(&trial, core, guess, "", sample);
	list_for_each(source, &trial.sources)
		list_append(&job.sources, (struct source_stats){ .source = source });
	decodes = job.sources.count && !decode(&job, &scorer.consumer);
	*score = scorer.score;
	list_for_each(stats, &job.sources)
		*score += SCORE_FOR_DAMAGE * (s64)stats->stray_ids.count;
	alloc_from(usual);
	error_forget();
	arena_release(&arena);
	return decodes;
}

/* A sink that did not fill, and a port that was idle, begin with nothing of use. */
static struct bytes sample_of(struct bytes dump)
{
	size_t at = 0;

	while (at + SAMPLE_SIZE < dump.size &&
	       !memcmp(dump.data + at, dump.data + at + FRAME_SIZE, 2UL * FRAME_SIZE))
		at += FRAME_SIZE;
	return (struct bytes){ .data = at ? dump.data + at : dump.data,
			       .size = min_t(size_t, dump.size - at, SAMPLE_SIZE) };
}

/* The plainest comes first, and only one that is clearly better takes its place. */
static struct guess best_guess(const struct capture *capture, const struct dump_core *core,
			       struct bytes sample)
{
	unsigned int nr_options = is_etm4(core) ? 1 : BIT(ARRAY_SIZE(etmcr_options));
	struct guess guess, best = {};
	s64 score, best_score = 0;
	bool has_best = false;

	for (guess.layout = 0; guess.layout < NR_LAYOUTS; guess.layout++) {
		for (guess.options = 0; guess.options < nr_options; guess.options++) {
			if (!try_guess(capture, core, guess, sample, &score))
				break;
			if (has_best && score <= best_score + llabs(best_score) / 20)
				continue;
			best = guess;
			best_score = score;
			has_best = true;
		}
	}
	return best;
}

static void note_guess(const char *path, struct guess guess)
{
	struct strings options = {};

	for (size_t i = 0; i < ARRAY_SIZE(etmcr_options); i++)
		if (guess.options & BIT(i))
			list_append(&options, etmcr_options[i].name);
	if (guess.layout == LAYOUT_UNFRAMED)
		note("%s seems to be one unit's trace with no frames, and is decoded so", path);
	else if (guess.layout == LAYOUT_PORT)
		note("%s seems to have a trace port's sync words, and is decoded so", path);
	else if (guess.layout)
		note("%s seems to have its first whole frame at byte %u, and is decoded so", path,
		     guess.layout);
	if (options.count)
		note("%s seems to have been traced with %s, and is decoded so", path,
		     join(&options, ", ", " and "));
}

int dump_read(const char *path, const char *core_name, const struct strings *code_files,
	      struct capture *capture)
{
	const struct dump_core *core;
	struct guess guess;
	struct bytes dump;
	int ret;

	*capture = (struct capture){};
	ret = dump_find_core(core_name, &core) ?: map_file(path, &dump);
	ret = ret ?: space_add_files(&capture->shared, code_files);
	if (ret)
		return ret;

	guess = best_guess(capture, core, sample_of(dump));
	add_sources(capture, core, guess, basename(path), dump);
	if (!capture->sources.count)
		return fail(
			"%s has no sync point under any trace ID, or without frames; it must be the binary contents of a sink, or what came out of a trace port",
			path);
	note_guess(path, guess);
	capture_assemble(capture);
	if (core_of(capture->sources.at) != CORE_A64 || !dump_has_return_stack(capture))
		return 0;
	note("%s seems to have been traced with a return stack, and is decoded so", path);
	list_for_each(source, &capture->sources)
		source->registers.at[0].value |= CONFIGR_RS;
	return 0;
}
