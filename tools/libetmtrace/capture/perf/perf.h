/* SPDX-License-Identifier: GPL-2.0 */
/* Shared by the parts that read a perf.data, as perf or Android's simpleperf writes it. */
#ifndef CAPTURE_PERF_PERF_H
#define CAPTURE_PERF_PERF_H

#include <linux/perf_event.h>

#include "capture/capture.h"
#include "cursor.h"
#include "util/table.h"

#define PERF_MAGIC "PERFILE2"
/* For a CPU or a thread that a record does not name. */
#define UNNAMED (~0U)

/* The kernel's records are in its header. These are the recorders' own. */
enum {
	RECORD_ATTR = 64,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_AUXTRACE_INFO = 70,
	RECORD_AUXTRACE = 71,
	RECORD_TIME_CONV = 79,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_PADDED_COMPRESSED = 83,
	FIRST_SIMPLEPERF_RECORD = 32768,
	RECORD_SIMPLEPERF_EVENT_IDS = 32774,
};

struct record {
	u32 type;
	u16 misc;
	/* All but the header. It lasts only until the next record. */
	struct bytes body;
};

/* What ends each of the kernel's records. */
struct sample_id {
	u64 time;
	u32 tid;
	u32 cpu;
};

/* The kernel has added @size bytes to a ring. */
struct aux_write {
	u64 offset;
	u64 size;
	u64 flags;
	struct sample_id at;
};

/* The recorder has copied @bytes out of a ring, which is one CPU's or else one thread's. */
struct aux_copy {
	u64 offset;
	struct bytes bytes;
	u32 tid;
	u32 cpu;
	u64 time;
};

struct perf_unit {
	struct trace_source source;
	/* Until the kernel announces one, it is what the recorder expected. */
	unsigned int trace_id;
	bool has_announced_id;
	u32 sink;
	/* Its timestamps are the counter from which the kernel makes perf's clock. */
	bool has_kernel_counter;
};

/* How that counter gives perf's clock. */
struct time_conversion {
	u64 shift;
	u64 multiplier;
	u64 zero;
	bool is_valid;
};

struct build_id {
	const char *path;
	const char *id;
};

struct perf_data {
	/* For messages. */
	const char *name;
	struct capture *capture;

	/* Of each event, its attr's sample_type; and by sample ID, 1 more than the event's place. */
	struct numbers sample_types;
	struct table events_by_id;
	/* Some event has no times, so the history's are the records' numbers. */
	bool counts_records;
	bool has_other_clock;
	u64 nr_records;
	u64 first_time;
	u64 latest_time;
	struct time_conversion conversion;

	/* NULL until a compressed record comes. */
	struct unpacker *unpacker;
	LIST(struct build_id) build_ids;
	LIST(struct perf_unit) units;
	LIST(struct aux_write) writes;
	LIST(struct aux_copy) copies;
	bool is_snapshot;
	u64 lost_records;
	/* What it has in place of CoreSight trace, in words; or NULL. */
	const char *other_contents;
};

/* perf.c: @path is as for capture_read(). */
int perf_read(const char *path, struct capture *capture);
/* The same, for the bytes of the file, which must last. It does not assemble @capture. */
int perf_parse(const char *name, struct bytes file, struct capture *capture);

/* file.c: gives every record and feature to the functions below. */
int perf_walk(struct perf_data *perf, struct bytes file);

/* events.c */
void perf_add_event(struct perf_data *perf, struct bytes attr, struct bytes ids);
void perf_add_simpleperf_ids(struct perf_data *perf, struct bytes body);
/* Takes it off the end of one of the kernel's records. */
struct sample_id perf_take_sample_id(struct perf_data *perf, struct bytes *body);

/* sideband.c */
void perf_take_sideband(struct perf_data *perf, struct record record);
void perf_take_build_id(struct perf_data *perf, struct record record);
/* At the end, since in a pipe the build IDs may come after the mappings. */
void perf_apply_build_ids(struct perf_data *perf);

/* units.c */
int perf_take_units(struct perf_data *perf, struct bytes body);
void perf_take_trace_id(struct perf_data *perf, u64 announcement, u32 cpu);
/* NULL if there is none. */
struct perf_unit *perf_unit_of(const struct perf_data *perf, u32 cpu);

/* fragments.c: the trace of one write, as far as it was copied. */
struct aux_fragment {
	struct fragment fragment;
	u32 cpu;
	bool is_framed;
};

struct aux_fragments {
	struct aux_fragment *at;
	size_t count;
};

/* In order of time. It adds what was lost to the capture's warnings. */
struct aux_fragments perf_cut_fragments(struct perf_data *perf);

/* sources.c */
void perf_add_sources(struct perf_data *perf, const struct aux_fragments *fragments);

/* unpack.c. One zstd stream runs through all the compressed records. */
struct unpacker *unpacker_create(void);
/* Adds what @packed gives to the bytes that wait, and points *@waiting at all of them. */
int unpacker_feed(struct unpacker *unpacker, struct bytes packed, struct bytes *waiting);
/* All but the last @left of them have been used. */
void unpacker_keep(struct unpacker *unpacker, size_t left);
/* Replaces *@bytes by what they give, if they begin a zstd frame. */
int unpack_frame(struct bytes *bytes);

#endif
