/* SPDX-License-Identifier: GPL-2.0 */
/* Writes a perf.data, for what the virtual board cannot record. It shares nothing with the reader. */
#ifndef SELFTESTS_PERF_WRITER_H
#define SELFTESTS_PERF_WRITER_H

#include <linux/perf_event.h>

#include "capture/capture.h"
#include "writer.h"

#define PERF_TID 77
/* In the flags of perf_send_trace(). */
#define RAW_FORMAT 0x100

/* It begins as zeros. Every record is of thread PERF_TID, and later than the one before. */
struct perf_writer {
	struct writer records;
	/* simpleperf's feature for the processes that were there at the start. */
	struct writer first_maps;
	struct writer build_ids;
	u64 time;
	/* How far each CPU's ring has got. */
	u64 heads[8];
	/* There is one ring, which is the thread's. */
	bool is_per_thread;
	bool is_system_wide;
	/* Trace is compressed, as by simpleperf -z. */
	bool packs_trace;
};

/* Describes a CPU for each of the @capture's sources, in that version of the metadata. */
void perf_send_units(struct perf_writer *perf, const struct capture *capture, unsigned int version);
void perf_send_trace_id(struct perf_writer *perf, u32 cpu, u8 id, u32 sink);
/* A @path that starts with [kernel is the kernel's. */
void perf_send_map(struct perf_writer *perf, const char *path, u64 address, u64 size, u64 offset);
void perf_list_build_id(struct perf_writer *perf, const char *path, const char *id);
/* The kernel's record of a write. */
void perf_send_write(struct perf_writer *perf, u32 cpu, u64 offset, u64 size, u64 flags);
/* The recorder's copy of the ring. */
void perf_send_copy(struct perf_writer *perf, u32 cpu, u64 offset, struct bytes bytes);
/* Both, at the head of the ring. */
void perf_send_trace(struct perf_writer *perf, u32 cpu, struct bytes bytes, u64 flags);
void perf_send_lost(struct perf_writer *perf, u64 count);
/* A record of simpleperf's, which may be longer than perf's can. */
void perf_send_long(struct perf_writer *perf, size_t size);
/* Compresses the records so far, and leaves them in two compressed records. */
void perf_pack(struct writer *records);
void perf_save(struct perf_writer *perf, const char *path);

#endif
