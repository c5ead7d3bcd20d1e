/* SPDX-License-Identifier: GPL-2.0 */
/* The inside of decode.h: a decode is a pipeline of stages for each source. */
#ifndef DECODE_PIPELINE_H
#define DECODE_PIPELINE_H

#include "decoder.h"
#include "stages.h"

/* Events that wait for a timestamp: for one source, and for all that are merged. */
#define MAX_HELD_EACH (128 * 1024UL)
#define MAX_HELD_ALL  (4 * MAX_HELD_EACH)

/* One source on its way to the consumer. */
struct pipeline {
	/* When merging, its events end up in @ready. */
	struct consumer consumer;
	struct queue ready;
	size_t passed;
	struct source_stats *stats;
	struct timing *timing;
	/* NULL unless probes may have run. */
	struct consumer *steps;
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

/* Opens the next one. It needs pipeline_close() even if this fails. */
int pipeline_open(struct decoding *decoding, size_t max_held, struct consumer *consumer);
/* Takes it through one more piece, or else to its end. */
int pipeline_step(struct decoding *decoding, struct pipeline *pipeline);
/* It does nothing the second time. */
void pipeline_close(struct pipeline *pipeline);

/* merge.c: a step of a decode that takes its sources by time. */
int merge_step(struct decoding *decoding);

#endif
