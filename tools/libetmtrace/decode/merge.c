// SPDX-License-Identifier: GPL-2.0
/* Passes on the events of several sources in order of time. */
#include "pipeline.h"

#define MERGED_IN_A_STEP 1024

static int keep(struct consumer *self, const struct event *event)
{
	return queue_add_any(&((struct pipeline *)self)->ready, event);
}

/* Afterwards it has an event ready, unless it has none left. */
static int pipeline_refill(struct decoding *decoding, struct pipeline *pipeline)
{
	int ret = 0;

	if (pipeline->passed == pipeline->ready.count) {
		queue_remove(&pipeline->ready, pipeline->passed);
		pipeline->passed = 0;
	}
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
		pipeline->consumer.take = keep;
		if (pipeline_open(decoding, max_held, &pipeline->consumer) ||
		    pipeline_refill(decoding, pipeline))
			return FAILED;
		decoding->order[--first] = pipeline;
		first += settle(decoding->order + first, count - first);
	}
	decoding->nr_ended = first;
	return 0;
}

/* How many of the ranges in @pipeline's next event come before @rival's next. */
static size_t ranges_before(const struct pipeline *pipeline, const struct pipeline *rival)
{
	const struct event *event = &pipeline->ready.at[pipeline->passed];
	u64 time = rival->ready.at[rival->passed].time;
	size_t count = 1;

	while (count < event->value && (event->ranges[count].time < time ||
					(event->ranges[count].time == time && pipeline < rival)))
		count++;
	return count;
}

/* Passes on the next event, or as much of it as comes before @rival's, which may be NULL. */
static int pass_next(struct pipeline *pipeline, const struct pipeline *rival,
		     struct consumer *consumer)
{
	struct event *event = &pipeline->ready.at[pipeline->passed];
	struct event first;

	if (event->type != EVENT_RANGES || !rival) {
		pipeline->passed++;
		return consumer->take(consumer, event);
	}
	first = ranges_take(event, ranges_before(pipeline, rival));
	pipeline->passed += !event->value;
	return consumer->take(consumer, &first);
}

/* Where a mark comes among ranges depends on how they were joined, so it must not end a turn. */
static bool may_keep_turn(const struct event *event)
{
	return is_range(event) || event->type == EVENT_MARK;
}

static bool has_range_next(const struct pipeline *pipeline)
{
	return pipeline->ready.count && is_range(&pipeline->ready.at[pipeline->passed]);
}

int merge_step(struct decoding *decoding)
{
	size_t count = decoding->pipelines.count, first = decoding->nr_ended;
	bool is_loose = decoding->shared.job->interleaves_loosely;

	if (!decoding->nr_opened)
		return open_all(decoding);
	for (int i = 0; i < MERGED_IN_A_STEP && first < count; i++) {
		struct pipeline *pipeline = decoding->order[first];
		bool keeps_turn = is_loose && may_keep_turn(&pipeline->ready.at[pipeline->passed]);
		bool has_rival = !keeps_turn && first + 1 < count;

		if (pass_next(pipeline, has_rival ? decoding->order[first + 1] : NULL,
			      decoding->consumer) ||
		    pipeline_refill(decoding, pipeline))
			return FAILED;
		if (!keeps_turn || !has_range_next(pipeline))
			first += settle(decoding->order + first, count - first);
	}
	decoding->nr_ended = first;
	return 0;
}
