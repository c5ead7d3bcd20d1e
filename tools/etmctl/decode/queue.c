// SPDX-License-Identifier: GPL-2.0
/* A queue is filled and emptied over and over, which a LIST is not made for. */
#include <err.h>

#include "stages.h"

#define FIRST_CAPACITY 1024

void queue_grow(struct queue *queue)
{
	queue->capacity = 2 * queue->capacity ?: FIRST_CAPACITY;
	queue->at = reallocarray(queue->at, queue->capacity, sizeof(*queue->at));
	if (!queue->at)
		err(EXIT_FAILURE, "cannot allocate %zu events", queue->capacity);
}

void queue_free(struct queue *queue)
{
	free(queue->at);
	*queue = (struct queue){};
}
