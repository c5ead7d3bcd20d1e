/* SPDX-License-Identifier: GPL-2.0 */
/* Builds a capture's history: from /proc for what is there, then from perf's records. */
#ifndef RECORD_SIDEBAND_H
#define RECORD_SIDEBAND_H

#include "capture/capture.h"
#include "ring.h"

/* A process that was there before the run. It joins the history if it ever runs. */
struct bystander {
	pid_t pid;
	u64 cpu_time;
	LIST(struct deed) deeds;
};

struct sideband {
	struct capture *capture;
	LIST(struct ring) rings;
	/* Otherwise only capture->threads, and the threads that they start. */
	bool follows_all;
	LIST(struct bystander) bystanders;
	u64 marks;
	u64 lost;
};

/* Follows @pid and its descendants, or everything if it is 0. */
int sideband_open(struct sideband *sideband, pid_t pid, struct capture *capture);
/* Takes what has arrived. Returns true if some of it must wait for the next call. */
bool sideband_read(struct sideband *sideband);
/* Brings the capture up to date, before it is written. */
void sideband_settle(struct sideband *sideband);

/* sideband-record.c: what one record adds to the history. */
u64 record_time(const struct perf_event_header *record);
void sideband_take(struct sideband *sideband, const struct perf_event_header *record);

#endif
