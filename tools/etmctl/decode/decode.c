// SPDX-License-Identifier: GPL-2.0
/* Puts the stages together for each source, and takes the sources in turn or by time. */
#include <sched.h>

#include "split.h"
#include "stages.h"

#define PIECE_SIZE (64 * 1024UL)
/* Tallies are reported at the end of each piece. */
#define TALLIED_PIECE_SIZE (512 * 1024UL)
/* When merging, a piece's events all wait in memory. */
#define MERGED_PIECE_SIZE 256
/* Events that wait for a timestamp: for one source, and for all that are merged. */
#define MAX_HELD_EACH (128 * 1024UL)
#define MAX_HELD_ALL  (4 * MAX_HELD_EACH)
/* Fewer are done before threads would be of use. */
#define MIN_SPLIT_PIECES 4

/* One source on its way to the consumer. */
struct lane {
	/* When merging, its events end up in @ready. */
	struct consumer consumer;
	struct queue ready;
	size_t passed;
	struct census *census;
	struct timer *timer;
	struct feed *feed;
	size_t consumed;
	bool has_ended;
};

struct run {
	struct workshop workshop;
	LIST(struct lane) lanes;
	struct progress progress;
	u64 consumed;
};

static int lane_open(struct run *run, struct lane *lane, size_t max_held, struct consumer *consumer)
{
	const struct decode_job *job = run->workshop.job;
	const struct trace_source *source = lane->census->source;

	consumer = trim_events(job, lane->census, consumer);
	if (job->wants_times || job->in_time_order) {
		lane->timer = timer_open(job->capture, source, max_held, consumer);
		consumer = timer_consumer(lane->timer);
	}
	return feed_open(&run->workshop, source, consumer, &lane->feed);
}

static int lane_step(struct run *run, struct lane *lane)
{
	const struct decode_job *job = run->workshop.job;
	const struct stream *stream = feed_stream(lane->feed);
	int ret = feed_step(lane->feed);

	run->consumed += stream->consumed - lane->consumed;
	lane->consumed = stream->consumed;
	if (job->shows_progress)
		progress_update(&run->progress, run->consumed);
	if (ret)
		return min_t(int, ret, 0);

	lane->has_ended = true;
	census_count_bytes(lane->census, job->capture, stream);
	return lane->timer ? timer_flush(lane->timer) : 0;
}

static void lane_close(struct lane *lane)
{
	if (lane->feed)
		feed_close(lane->feed);
	if (lane->timer)
		timer_close(lane->timer);
	queue_free(&lane->ready);
}

static int decode_in_turn(struct run *run, struct consumer *consumer)
{
	list_for_each(lane, &run->lanes) {
		int ret = lane_open(run, lane, MAX_HELD_EACH, consumer);

		if (!ret && lane > run->lanes.at)
			stream_learn(feed_stream(lane->feed), feed_stream(lane[-1].feed));
		while (!ret && !lane->has_ended)
			ret = lane_step(run, lane);
		lane_close(lane);
		if (ret)
			return ret;
	}
	return 0;
}

static int keep(struct consumer *self, const struct event *event)
{
	queue_add(&((struct lane *)self)->ready, event);
	return 0;
}

/* Afterwards it has an event ready, unless it has none left. */
static int lane_refill(struct run *run, struct lane *lane)
{
	int ret = 0;

	if (lane->passed == lane->ready.count)
		lane->passed = lane->ready.count = 0;
	while (!ret && !lane->ready.count && !lane->has_ended)
		ret = lane_step(run, lane);
	return ret;
}

static bool comes_before(const struct lane *a, const struct lane *b)
{
	u64 a_time = a->ready.at[a->passed].time, b_time = b->ready.at[b->passed].time;

	return a_time != b_time ? a_time < b_time : a < b;
}

/* @order is sorted but for its first lane. Returns how many lanes that leaves behind: 0 or 1. */
static size_t settle(struct lane **order, size_t count)
{
	if (!order[0]->ready.count)
		return 1;
	for (size_t i = 1; i < count && comes_before(order[i], order[i - 1]); i++)
		swap(order[i], order[i - 1]);
	return 0;
}

static int decode_by_time(struct run *run, struct consumer *consumer)
{
	size_t count = run->lanes.count, first = count;
	size_t max_held = min_t(size_t, MAX_HELD_EACH, MAX_HELD_ALL / count);
	struct lane **order = alloc(count * sizeof(*order));
	int ret = 0;

	for (struct lane *lane = run->lanes.at; !ret && lane < run->lanes.at + count; lane++) {
		ret = lane_open(run, lane, max_held, &lane->consumer) ?: lane_refill(run, lane);
		order[--first] = lane;
		first += settle(order + first, count - first);
	}
	while (!ret && first < count) {
		struct lane *lane = order[first];

		ret = consumer->take(consumer, &lane->ready.at[lane->passed++]) ?:
			      lane_refill(run, lane);
		first += settle(order + first, count - first);
	}
	list_for_each(lane, &run->lanes)
		lane_close(lane);
	return ret;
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
	list_for_each(census, &job->sources)
		if (census->source->starts.count || census->source->stops.count)
			return false;
	return job->takes_tallies && !job->wants_times && !job->in_time_order;
}

static struct workshop workshop_for(const struct decode_job *job, bool merges, u64 size)
{
	struct workshop workshop = { job, blocks_create(size), .tallies = can_tally(job) };

	workshop.piece_size = workshop.tallies ? TALLIED_PIECE_SIZE : PIECE_SIZE;
	if (merges)
		workshop.piece_size = MERGED_PIECE_SIZE;
	else if (size >= MIN_SPLIT_PIECES * workshop.piece_size && nr_threads(job) > 1)
		workshop.crew = crew_create(nr_threads(job), workshop.piece_size, size);
	return workshop;
}

int decode(struct decode_job *job, struct consumer *consumer)
{
	bool merges = job->in_time_order && job->sources.count > 1;
	struct run run = {};
	u64 size = 0;
	int ret;

	list_for_each(census, &job->sources) {
		*census = (struct census){ census->source };
		list_append(&run.lanes, (struct lane){ { keep }, .census = census });
		size += census->source->buffer->bytes.size;
	}
	run.workshop = workshop_for(job, merges, size);

	progress_begin(&run.progress, size);
	ret = merges ? decode_by_time(&run, consumer) : decode_in_turn(&run, consumer);
	progress_end(&run.progress);
	return ret;
}

int decode_parse_flags(struct decode_job *job, const char *decoder, const char *jobs)
{
	u64 number = 0;

	if (jobs && parse_number(jobs, 1, MAX_JOBS, &number))
		return fail_in(BAD_USAGE, "--jobs");
	job->jobs = number;
	if (!decoder || same(decoder, "auto"))
		job->decoder = DECODER_AUTO;
	else if (same(decoder, "native"))
		job->decoder = DECODER_NATIVE;
	else if (same(decoder, "opencsd"))
		job->decoder = DECODER_OPENCSD;
	else
		return bad_usage("there is no decoder '%s'; use auto, native or opencsd", decoder);
	return 0;
}
