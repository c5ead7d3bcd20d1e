// SPDX-License-Identifier: GPL-2.0
/* Chooses how a job is decoded and on how many threads, and takes it from step to step. */
#include <sched.h>

#include "decode/parallel/parallel.h"
#include "pipeline.h"

#define PIECE_SIZE (64 * 1024UL)
/* Threads report their tallies at the end of each piece. */
#define TALLIED_PIECE_SIZE (512 * 1024UL)
/* For when a piece's events all wait in memory. */
#define SMALL_PIECE_SIZE	 256
#define SMALL_BATCHED_PIECE_SIZE 2048
/* Fewer are done before threads would be of use. */
#define MIN_SPLIT_PIECES 4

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

static unsigned int nr_threads(const struct decode_job *job)
{
	cpu_set_t cpus;

	if (job->jobs)
		return job->jobs;
	return sched_getaffinity(0, sizeof(cpus), &cpus) ? 1 :
							   min_t(int, CPU_COUNT(&cpus), MAX_JOBS);
}

/* Only a plain range can be cut at a start or stop point, and a tally has no time either. */
static enum detail detail_for(const struct decode_job *job)
{
	list_for_each(stats, &job->sources)
		if (stats->source->starts.count || stats->source->stops.count)
			return EACH_RANGE;
	if (job->cuts || (job->detail == TALLIES && (job->wants_times || job->in_time_order)))
		return EACH_RANGE;
	return job->detail;
}

/* About how much trace there is, as sources may share a buffer. */
static u64 trace_size(const struct decode_job *job)
{
	u64 size = 0;

	list_for_each(stats, &job->sources)
		if (stats == job->sources.at || stats->source->buffer != stats[-1].source->buffer)
			size += bytes_to_read(stats->source);
	return size;
}

static struct decode_shared shared_for(const struct decode_job *job, bool merges,
				       unsigned int threads)
{
	u64 size = trace_size(job);
	enum detail detail = detail_for(job);
	struct decode_shared shared = { .job = job, .blocks = blocks_create(size, detail) };

	shared.piece_size = detail == TALLIES && threads > 1 ? TALLIED_PIECE_SIZE : PIECE_SIZE;
	if (merges || job->in_small_steps)
		shared.piece_size = detail == EACH_RANGE ? SMALL_PIECE_SIZE :
							   SMALL_BATCHED_PIECE_SIZE;
	else if (size >= MIN_SPLIT_PIECES * shared.piece_size && threads > 1)
		shared.workers = workers_create(threads, shared.piece_size, size, detail);
	return shared;
}

static void close_pipelines(void *data)
{
	struct decoding *decoding = data;

	list_for_each(pipeline, &decoding->pipelines)
		pipeline_close(pipeline);
}

static struct decoding *begin(struct decode_job *job, struct consumer *consumer,
			      unsigned int threads)
{
	bool merges = job->in_time_order && job->sources.count > 1;
	struct decoding *decoding = alloc(sizeof(*decoding));

	decoding->consumer = consumer;
	list_for_each(stats, &job->sources) {
		*stats = (struct source_stats){ .source = stats->source };
		list_append(&decoding->pipelines,
			    (struct pipeline){ .stats = stats,
					       .consumed = stats->source->part.start });
		decoding->total += bytes_to_read(stats->source);
	}
	if (merges)
		decoding->order = alloc(job->sources.count * sizeof(*decoding->order));
	decoding->shared = shared_for(job, merges, threads);
	decoding->shared.audit = audit_begin(job);
	decoding->closing = cleanup_add(close_pipelines, decoding);
	return decoding;
}

struct decoding *decode_begin(struct decode_job *job, struct consumer *consumer)
{
	return begin(job, consumer, nr_threads(job));
}

int decode_step(struct decoding *decoding)
{
	if (decoding->nr_ended == decoding->pipelines.count)
		return 0;
	return (decoding->order ? merge_step(decoding) : step_in_turn(decoding)) ?: 1;
}

void decode_end(struct decoding *decoding)
{
	cleanup_run(&decoding->closing);
	audit_end(decoding->shared.audit);
}

int decode_steps(struct decoding *decoding)
{
	int ret;

	do
		ret = decode_step(decoding);
	while (ret > 0);
	return ret;
}

int decode(struct decode_job *job, struct consumer *consumer)
{
	unsigned int threads = nr_threads(job);
	enum detail detail = detail_for(job);
	struct ahead *ahead = NULL;
	struct decoding *decoding;
	int ret;

	/* Single events would cost as much to hand over as to make. */
	if (threads > 1 && (detail == BATCHED_RANGES || detail == JOINED_RANGES) &&
	    trace_size(job) >= MIN_SPLIT_PIECES * PIECE_SIZE)
		ahead = ahead_create();
	decoding = begin(job, ahead ? ahead_consumer(ahead) : consumer, threads - !!ahead);
	ret = ahead ? ahead_run(ahead, decoding, consumer) : decode_steps(decoding);
	decode_end(decoding);
	return ret;
}
