/* SPDX-License-Identifier: GPL-2.0 */
/* A perf event, and the ring that its records arrive in. */
#ifndef PROCESS_RING_H
#define PROCESS_RING_H

#include <linux/perf_event.h>
#include <stdint.h>

#include "util/util.h"

struct ring {
	int fd;
	struct perf_event_mmap_page *page;
	/* For a record that runs over the ring's end. */
	u64 *joined;
};

/* Returns the descriptor, or -1 and errno. */
int open_perf_event(struct perf_event_attr *attr, pid_t pid, int cpu);
/* Takes over @fd. Sets errno if it fails. */
int ring_map(struct ring *ring, int fd, size_t size);
/* Gives the event an empty ring. Other events no longer write to it. A failure may leave no @page. */
int ring_renew(struct ring *ring);
/* Takes over @fd, whose records then come in the same ring, and closes the old event. */
int ring_change_event(struct ring *ring, int fd);
void ring_close(struct ring *ring);
/* The oldest record, or NULL. It lasts until ring_pop(). */
const struct perf_event_header *ring_peek(const struct ring *ring);
void ring_pop(const struct ring *ring, const struct perf_event_header *record);

#endif
