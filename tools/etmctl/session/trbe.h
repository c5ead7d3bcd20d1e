/* SPDX-License-Identifier: GPL-2.0 */
/* A run into a TRBE, which only perf events can drive. */
#ifndef SESSION_TRBE_H
#define SESSION_TRBE_H

#include "process/ring.h"
#include "sink.h"

/* The perf events of one CPU, and the buffer that they share. */
struct trbe {
	struct perf_event_attr attr;
	LIST(int) events;
	struct ring ring;
	/* Linux answers a write to it with SIGBUS, however it is mapped. */
	u8 *buffer;
	/* For a CPU-wide event: what @buffer held when last read, to tell new trace from old. */
	u8 *seen;
	/* TRCCONFIGR, as the events' options make it. */
	u64 config;
	/* One event for all threads, which ends when the CPU goes offline. */
	bool is_cpu_wide;
	bool is_offline;
	u64 started_at;
	/* 0 while it runs. */
	u64 stopped_at;

	/* How many bytes have left the buffer for its file, or for @end. */
	u64 saved;
	/* What that was just after the last loss. */
	u64 last_seam;
	/* If only the end is kept: a ring of that size, and where it last had no room. */
	u8 *end;
	size_t end_size;
	u64 last_ran_out;
};

static inline struct trbe *trbe_of(const struct traced_cpu *cpu)
{
	return cpu->sink_state;
}

/* sink-trbe.c. Takes PERF_EVENT_IOC_ENABLE or PERF_EVENT_IOC_DISABLE. */
void trbe_tell_events(const struct trbe *trbe, unsigned long request);

/* trbe-drain.c: moves what has arrived. What @folder cannot take stays in memory. */
void trbe_save(struct traced_cpu *cpu, struct capture_folder *folder);
/* The same once its events are disabled, which it leaves so. */
int trbe_save_paused(struct traced_cpu *cpu, struct capture_folder *folder, bool is_gap);
/* For a CPU-wide event whose CPU has been offline: the same, with what the kernel dropped. */
void trbe_recover(struct traced_cpu *cpu, struct capture_folder *folder);
/* Once it has stopped: gives the source's buffer all the trace. */
int trbe_finish(struct traced_cpu *cpu, struct capture_folder *folder);

#endif
