/* SPDX-License-Identifier: GPL-2.0 */
/* What decode() is made of: feed -> times -> trim -> merge -> the consumer. */
#ifndef DECODE_STAGES_H
#define DECODE_STAGES_H

#include "blocks.h"
#include "stream.h"

/* feed.c: gives one source's bytes to the decoder that suits them. */
struct feed;
struct crew;

/* What the sources of a job share. */
struct workshop {
	const struct decode_job *job;
	struct blocks *blocks;
	/* NULL if there is one thread. */
	struct crew *crew;
	size_t piece_size;
	bool tallies;
};

int feed_open(const struct workshop *workshop, const struct trace_source *source,
	      struct consumer *consumer, struct feed **feed);
/* Decodes one more piece. Returns 1 if there was one, 0 at the end, or a failure. */
int feed_step(struct feed *feed);
struct stream *feed_stream(struct feed *feed);
void feed_close(struct feed *feed);

/* queue.c: events that wait their turn. */
struct queue {
	struct event *at;
	size_t count;
	size_t capacity;
};

void queue_grow(struct queue *queue);
void queue_free(struct queue *queue);

static inline void queue_add(struct queue *queue, const struct event *event)
{
	if (queue->count == queue->capacity)
		queue_grow(queue);
	queue->at[queue->count++] = *event;
}

/* times.c: fills in event.time and adds the marks, holding up to @max_held events back. */
struct timer;

struct timer *timer_open(const struct capture *capture, const struct trace_source *source,
			 size_t max_held, struct consumer *next);
struct consumer *timer_consumer(struct timer *timer);
int timer_flush(struct timer *timer);
void timer_close(struct timer *timer);

/* trim.c: passes on, and counts, only the wanted threads between start and stop points. */
struct consumer *trim_events(const struct decode_job *job, struct census *census,
			     struct consumer *next);

/* losses.c */
void census_count_bytes(struct census *census, const struct capture *capture,
			const struct stream *stream);

/* progress.c: a line on standard error, once a decode has taken a while. */
struct progress {
	u64 total;
	u64 began;
	u64 next_update;
	bool is_shown;
};

void progress_begin(struct progress *progress, u64 total);
void progress_update(struct progress *progress, u64 done);
void progress_end(const struct progress *progress);

#endif
