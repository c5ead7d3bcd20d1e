// SPDX-License-Identifier: GPL-2.0
/* A queue is filled and emptied over and over, which a LIST is not made for. */
#include <err.h>

#include "stages.h"

#define FIRST_CAPACITY 1024

void queue_add(struct queue *queue, const struct event *event)
{
	if (queue->count == queue->capacity) {
		queue->capacity = 2 * queue->capacity ?: FIRST_CAPACITY;
		queue->at = reallocarray(queue->at, queue->capacity, sizeof(*event));
		if (!queue->at)
			err(EXIT_FAILURE, "cannot allocate %zu events", queue->capacity);
	}
	queue->at[queue->count++] = *event;
}

void queue_free(struct queue *queue)
{
	free(queue->at);
	*queue = (struct queue){};
}
