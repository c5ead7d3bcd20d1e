// SPDX-License-Identifier: GPL-2.0
#include "opencsd.h"
#include "split.h"
#include "stages.h"

struct feed {
	const struct workshop *workshop;
	const struct trace_source *source;
	struct consumer *consumer;
	struct stream stream;
	struct piece piece;
	/* One of the two is at work. */
	struct native *native;
	struct opencsd opencsd;
	bool is_split;
};

static int refuse(const struct feed *feed, const char *obstacle)
{
	return fail("%s has %s, which only libopencsd decodes; leave out --decoder",
		    source_title(feed->source), obstacle);
}

/* It reads from the beginning, to learn what the packets before @from left behind. */
static int start_opencsd(struct feed *feed, u64 from)
{
	struct emitter emitter;

	feed->native = NULL;
	stream_open(&feed->stream, feed->source->buffer, source_trace_id(feed->source));
	emitter_init(&emitter, feed->workshop->job->capture, feed->source, feed->consumer);
	return opencsd_init(&feed->opencsd, &emitter, from);
}

static void start_native(struct feed *feed)
{
	const struct workshop *workshop = feed->workshop;
	struct emitter emitter;

	feed->native = alloc(sizeof(*feed->native));
	stream_open(&feed->stream, feed->source->buffer, source_trace_id(feed->source));
	emitter_init(&emitter, workshop->job->capture, feed->source, feed->consumer);
	native_init(feed->native, &emitter, workshop->blocks, workshop->tallies);
	/* A scout reads on from one piece into the next. */
	feed->is_split = workshop->crew && !emitter.scout;
	if (feed->is_split)
		crew_begin(workshop->crew, feed->native, &feed->stream);
}

int feed_open(const struct workshop *workshop, const struct trace_source *source,
	      struct consumer *consumer, struct feed **result)
{
	enum decoder_choice choice = workshop->job->decoder;
	const char *obstacle = native_obstacle(source);
	struct feed *feed = alloc(sizeof(*feed));

	*feed = (struct feed){ workshop, source, consumer,
			       .piece.data = alloc(PIECE_ROOM(workshop->piece_size)) };
	*result = feed;
	if (obstacle && choice == DECODER_NATIVE)
		return refuse(feed, obstacle);
	if (obstacle || choice == DECODER_OPENCSD)
		return start_opencsd(feed, 0);
	start_native(feed);
	return 0;
}

static void end_split(struct feed *feed)
{
	if (feed->is_split)
		crew_end(feed->workshop->crew);
	feed->is_split = false;
}

static int step_native(struct feed *feed)
{
	struct native *native = feed->native;
	struct piece *piece = &feed->piece;

	if (feed->is_split) {
		if (!crew_step(feed->workshop->crew))
			return 0;
	} else {
		if (!stream_read(&feed->stream, piece, feed->workshop->piece_size))
			return 0;
		native_enter(native, piece);
		native_run(native, piece, piece->offset + piece->size);
		native_leave(native, piece);
	}
	if (native->emitter.ret || !native->obstacle)
		return native->emitter.ret ?: 1;

	end_split(feed);
	if (feed->workshop->job->decoder == DECODER_NATIVE)
		return refuse(feed, native->obstacle);
	return start_opencsd(feed, native->obstacle_offset) ?: 1;
}

int feed_step(struct feed *feed)
{
	if (feed->native)
		return step_native(feed);
	if (!stream_read(&feed->stream, &feed->piece, feed->workshop->piece_size))
		return 0;
	return opencsd_decode(&feed->opencsd, &feed->piece) ?: 1;
}

struct stream *feed_stream(struct feed *feed)
{
	return &feed->stream;
}

void feed_close(struct feed *feed)
{
	end_split(feed);
	tree_destroy(&feed->opencsd.tree);
}
