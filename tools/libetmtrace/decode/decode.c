// SPDX-License-Identifier: GPL-2.0
/* Puts the stages together for each source, and takes the sources in turn or by time. */
#include <sched.h>

#include "decode/parallel/parallel.h"
#include "decoder.h"
#include "stages.h"

#define PIECE_SIZE (64 * 1024UL)
/* Tallies are reported at the end of each piece. */
#define TALLIED_PIECE_SIZE (512 * 1024UL)
/* For when a piece's events all wait in memory. */
#define SMALL_PIECE_SIZE 256
#define MERGED_IN_A_STEP 1024
/* Events that wait for a timestamp: for one source, and for all that are merged. */
#define MAX_HELD_EACH (128 * 1024UL)
#define MAX_HELD_ALL  (4 * MAX_HELD_EACH)
/* Fewer are done before threads would be of use. */
#define MIN_SPLIT_PIECES 4

/* One source on its way to the consumer. */
struct pipeline {
	/* When merging, its events end up in @ready. */
	struct consumer consumer;
	struct queue ready;
	size_t passed;
	struct source_stats *stats;
	struct timing *timing;
	struct decoder decoder;
	size_t consumed;
	bool has_ended;
};

struct decoding {
	struct decode_shared shared;
	struct consumer *consumer;
	LIST(struct pipeline) pipelines;
	/* If they are merged: the pipelines, in order of their next events. */
	struct pipeline **order;
	/* How many are open or have been, and how many have passed on their last event. */
	size_t nr_opened;
	size_t nr_ended;
	/* Of the buffers' bytes. */
	u64 consumed;
	u64 total;
	struct cleanup *closing;
};

static int pipeline_open(struct decoding *decoding, size_t max_held, struct consumer *consumer)
{
	struct pipeline *pipeline = &decoding->pipelines.at[decoding->nr_opened++];
	const struct trace_source *source = pipeline->stats->source;
	const struct decode_job *job = decoding->shared.job;

	consumer = trim_events(job, pipeline->stats, consumer);
	if (job->cuts)
		consumer = cut_events(&job->cuts->edges[source - job->capture->sources.at],
				      consumer);
	if (job->wants_times || job->in_time_order) {
		pipeline->timing = timing_open(job->capture, source, max_held, consumer);
		consumer = timing_consumer(pipeline->timing);
	}
	return decoder_open(&pipeline->decoder, &decoding->shared, source, consumer);
}

static int pipeline_step(struct decoding *decoding, struct pipeline *pipeline)
{
	const struct decode_job *job = decoding->shared.job;
	const struct stream *stream = &pipeline->decoder.stream;
	int ret = decoder_step(&pipeline->decoder);

	decoding->consumed += stream->consumed - pipeline->consumed;
	pipeline->consumed = stream->consumed;
	if (job->progress)
		job->progress->update(job->progress, decoding->consumed, decoding->total);
	if (ret)
		return min_t(int, ret, 0);

	pipeline->has_ended = true;
	stats_count_bytes(pipeline->stats, job->capture, stream);
	return pipeline->timing ? timing_flush(pipeline->timing) : 0;
}

static void pipeline_close(struct pipeline *pipeline)
{
	decoder_close(&pipeline->decoder);
	if (pipeline->timing)
		timing_close(pipeline->timing);
	queue_free(&pipeline->ready);
}

static int step_in_turn(struct decoding *decoding)
{
	struct pipeline *pipeline = &decoding->pipelines.at[decoding->nr_ended];

	if (decoding->nr_opened == decoding->nr_ended) {
		if (pipeline_open(decoding, MAX_HELD_EACH, decoding->consumer))
			return FAILED;
		if (decoding->nr_ended)
			stream_learn(&pipeline->decoder.stream, &pipeline[-1].decoder.stream);
	}
	if (pipeline_step(decoding, pipeline))
		return FAILED;
	if (pipeline->has_ended) {
		pipeline_close(pipeline);
		decoding->nr_ended++;
	}
	return 0;
}

static int keep(struct consumer *self, const struct event *event)
{
	return queue_add(&((struct pipeline *)self)->ready, event);
}

/* Afterwards it has an event ready, unless it has none left. */
static int pipeline_refill(struct decoding *decoding, struct pipeline *pipeline)
{
	int ret = 0;

	if (pipeline->passed == pipeline->ready.count)
		pipeline->passed = pipeline->ready.count = 0;
	while (!ret && !pipeline->ready.count && !pipeline->has_ended)
		ret = pipeline_step(decoding, pipeline);
	return ret;
}

static bool comes_before(const struct pipeline *a, const struct pipeline *b)
{
	u64 a_time = a->ready.at[a->passed].time, b_time = b->ready.at[b->passed].time;

	return a_time != b_time ? a_time < b_time : a < b;
}

/* @order is sorted but for its first pipeline. Returns how many pipelines that leaves behind: 0 or 1. */
static size_t settle(struct pipeline **order, size_t count)
{
	if (!order[0]->ready.count)
		return 1;
	for (size_t i = 1; i < count && comes_before(order[i], order[i - 1]); i++)
		swap(order[i], order[i - 1]);
	return 0;
}

/* The order is built from its end, so that each new pipeline is the first. */
static int open_all(struct decoding *decoding)
{
	size_t count = decoding->pipelines.count, first = count;
	size_t max_held = min_t(size_t, MAX_HELD_EACH, MAX_HELD_ALL / count);

	list_for_each(pipeline, &decoding->pipelines) {
		if (pipeline_open(decoding, max_held, &pipeline->consumer) ||
		    pipeline_refill(decoding, pipeline))
			return FAILED;
		decoding->order[--first] = pipeline;
		first += settle(decoding->order + first, count - first);
	}
	decoding->nr_ended = first;
	return 0;
}

static int step_by_time(struct decoding *decoding)
{
	size_t count = decoding->pipelines.count, first = decoding->nr_ended;
	struct consumer *consumer = decoding->consumer;

	if (!decoding->nr_opened)
		return open_all(decoding);
	for (int i = 0; i < MERGED_IN_A_STEP && first < count; i++) {
		struct pipeline *pipeline = decoding->order[first];

		if (consumer->take(consumer, &pipeline->ready.at[pipeline->passed++]) ||
		    pipeline_refill(decoding, pipeline))
			return FAILED;
		first += settle(decoding->order + first, count - first);
	}
	decoding->nr_ended = first;
	return 0;
}

static unsigned int nr_threads(const struct decode_job *job)
{
	cpu_set_t cpus;

	if (job->jobs)
		return job->jobs;
	return sched_getaffinity(0, sizeof(cpus), &cpus) ? 1 :
							   min_t(int, CPU_COUNT(&cpus), MAX_JOBS);
}

/* A tally has no time, and cannot be cut at a start or stop point. */
static bool can_tally(const struct decode_job *job)
{
	list_for_each(stats, &job->sources)
		if (stats->source->starts.count || stats->source->stops.count)
			return false;
	return job->takes_tallies && !job->cuts && !job->wants_times && !job->in_time_order;
}

static struct decode_shared shared_for(const struct decode_job *job, bool merges, u64 size)
{
	struct decode_shared shared = {
		.job = job,
		.blocks = blocks_create(size),
		.tallies = can_tally(job),
	};

	shared.piece_size = shared.tallies ? TALLIED_PIECE_SIZE : PIECE_SIZE;
	if (merges || job->in_small_steps)
		shared.piece_size = SMALL_PIECE_SIZE;
	else if (size >= MIN_SPLIT_PIECES * shared.piece_size && nr_threads(job) > 1)
		shared.workers = workers_create(nr_threads(job), shared.piece_size, size);
	return shared;
}

static void close_pipelines(void *data)
{
	struct decoding *decoding = data;

	list_for_each(pipeline, &decoding->pipelines)
		pipeline_close(pipeline);
}

struct decoding *decode_begin(struct decode_job *job, struct consumer *consumer)
{
	bool merges = job->in_time_order && job->sources.count > 1;
	struct decoding *decoding = alloc(sizeof(*decoding));

	decoding->consumer = consumer;
	list_for_each(stats, &job->sources) {
		*stats = (struct source_stats){ .source = stats->source };
		list_append(&decoding->pipelines,
			    (struct pipeline){ .consumer.take = keep, .stats = stats });
		decoding->total += buffer_size(stats->source->buffer);
	}
	if (merges)
		decoding->order = alloc(job->sources.count * sizeof(*decoding->order));
	decoding->shared = shared_for(job, merges, decoding->total);
	decoding->shared.audit = audit_begin(job);
	decoding->closing = cleanup_add(close_pipelines, decoding);
	return decoding;
}

int decode_step(struct decoding *decoding)
{
	if (decoding->nr_ended == decoding->pipelines.count)
		return 0;
	return (decoding->order ? step_by_time(decoding) : step_in_turn(decoding)) ?: 1;
}

void decode_end(struct decoding *decoding)
{
	cleanup_run(&decoding->closing);
	audit_end(decoding->shared.audit);
}

int decode(struct decode_job *job, struct consumer *consumer)
{
	struct decoding *decoding = decode_begin(job, consumer);
	int ret;

	do
		ret = decode_step(decoding);
	while (ret > 0);
	decode_end(decoding);
	return ret;
}
