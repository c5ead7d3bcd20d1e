// SPDX-License-Identifier: GPL-2.0
/* A queue is filled and emptied over and over, which a LIST is not made for. */
#include "queue.h"

#define FIRST_CAPACITY 1024

int queue_grow(struct queue *queue)
{
	size_t capacity = 2 * queue->capacity ?: FIRST_CAPACITY;
	struct event *events = reallocarray(queue->at, capacity, sizeof(*events));

	if (!events)
		return fail_for_memory();
	queue->at = events;
	queue->capacity = capacity;
	return 0;
}

static int grow_ranges(struct queue *queue, size_t needed)
{
	struct range *ranges = reallocarray(queue->ranges, 2 * needed, sizeof(*ranges));

	if (!ranges)
		return fail_for_memory();
	queue->ranges = ranges;
	queue->range_capacity = 2 * needed;
	list_for_each(event, queue) {
		if (event->type != EVENT_RANGES)
			continue;
		event->ranges = ranges;
		ranges += event->value;
	}
	return 0;
}

int queue_add_ranges(struct queue *queue, const struct event *event)
{
	size_t needed = queue->nr_ranges + event->value;

	if ((needed > queue->range_capacity && grow_ranges(queue, needed)) ||
	    queue_add(queue, event))
		return FAILED;
	queue->at[queue->count - 1].ranges = memcpy(queue->ranges + queue->nr_ranges, event->ranges,
						    event->value * sizeof(*event->ranges));
	queue->nr_ranges = needed;
	return 0;
}

void queue_remove(struct queue *queue, size_t count)
{
	queue->count -= count;
	if (queue->count)
		memmove(queue->at, queue->at + count, queue->count * sizeof(*queue->at));
	queue->nr_ranges = 0;
}

void queue_free(struct queue *queue)
{
	free(queue->ranges);
	free(queue->at);
	*queue = (struct queue){};
}
