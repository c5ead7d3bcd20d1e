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

void queue_free(struct queue *queue)
{
	free(queue->at);
	*queue = (struct queue){};
}
