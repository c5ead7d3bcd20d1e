/* SPDX-License-Identifier: GPL-2.0 */
/* Events that wait their turn. */
#ifndef DECODE_QUEUE_H
#define DECODE_QUEUE_H

#include "event.h"

/* It begins as zeros. Its memory is not an arena's, so its owner must call queue_free(). */
struct queue {
	struct event *at;
	size_t count;
	size_t capacity;
	/* Those of its EVENT_RANGES. */
	struct range *ranges;
	size_t nr_ranges;
	size_t range_capacity;
};

int queue_grow(struct queue *queue);
/* For an EVENT_RANGES. Fails as queue_add() does. */
int queue_add_ranges(struct queue *queue, const struct event *event);
/* Removes its first @count events. Any that are left must not be EVENT_RANGES. */
void queue_remove(struct queue *queue, size_t count);
void queue_free(struct queue *queue);

/* Fails only for want of memory. Unlike alloc(), it may be called from libopencsd's callbacks. */
static inline int queue_add(struct queue *queue, const struct event *event)
{
	if (queue->count == queue->capacity && queue_grow(queue))
		return FAILED;
	/* Its fields were just stored one by one, and a load that spans two of them stalls. */
	queue->at[queue->count++] = (struct event){
		.type = READ_ONCE(event->type),
		.ending = READ_ONCE(event->ending),
		.start = READ_ONCE(event->start),
		.end = READ_ONCE(event->end),
		.from = READ_ONCE(event->from),
		.value = READ_ONCE(event->value),
		.time = READ_ONCE(event->time),
		.context = event->context,
	};
	return 0;
}

static inline int queue_add_any(struct queue *queue, const struct event *event)
{
	return event->type == EVENT_RANGES ? queue_add_ranges(queue, event) :
					     queue_add(queue, event);
}

#endif
