// SPDX-License-Identifier: GPL-2.0
/* Packets that wait to be told whether they really happened. */
#include "native.h"

#define FIRST_CAPACITY 256
#define MAX_CAPACITY   (128 * 1024UL)

bool backlog_add(struct backlog *backlog, const struct packet *packet)
{
	size_t count = backlog->end - backlog->first;

	if (count >= MAX_CAPACITY / 2)
		return false;
	if (backlog->end == backlog->capacity) {
		const struct packet *old = backlog->at;

		/* With half of it free, each packet pays for no more than one move. */
		if (2 * count >= backlog->capacity) {
			backlog->capacity = 2 * backlog->capacity ?: FIRST_CAPACITY;
			backlog->at = alloc(backlog->capacity * sizeof(*backlog->at));
		}
		if (count)
			memmove(backlog->at, old + backlog->first, count * sizeof(*old));
		backlog->first = 0;
		backlog->end = count;
	}
	backlog->at[backlog->end++] = *packet;
	return true;
}
