/* SPDX-License-Identifier: GPL-2.0 */
/* A track for each thread, with a slice for each frame and an instant for each other event. */
#ifndef OUTPUT_TIMELINE_H
#define OUTPUT_TIMELINE_H

#include "analysis/stack.h"
#include "output.h"

/* Tracks for CPUs, where no thread is known, have IDs above any that Linux gives. */
#define CPUS_PID (4 * 1024 * 1024)
/* The powers of ten from a nanosecond to a second. */
#define NR_DECADES 10

enum category { IN_USER, IN_KERNEL, IN_GAP, IN_EXCEPTION, IN_MARK, IN_EVENT, NR_CATEGORIES };

extern const char *const category_names[NR_CATEGORIES];

/* All names have been through escape(), so they are UTF-8 with no control characters. */
struct track {
	u32 pid;
	u32 tid;
	const char *name;
	/* NULL unless this is the first track of its process. */
	const char *process;
	/* For the format. */
	void *data;
};

struct argument {
	const char *key;
	s64 value;
	bool is_address;
};

/* A slice, or an instant. No two times on a track are equal, and they come in order. */
struct item {
	enum category category;
	const char *name;
	u64 time;
	/* Of an instant. The first with no key ends them. */
	struct argument arguments[2];
};

struct timeline;

struct timeline_ops {
	void (*add_track)(struct timeline *timeline, struct track *track);
	/* May be NULL. */
	void (*begin_slice)(struct timeline *timeline, struct track *track,
			    const struct item *slice);
	void (*end_slice)(struct timeline *timeline, struct track *track, const struct item *slice,
			  u64 end);
	void (*add_instant)(struct timeline *timeline, struct track *track,
			    const struct item *instant);
	/* About the most that a browser loads, and what else helps beyond that; or "". */
	u64 max_slices;
	const char *advice;
};

/* A format puts this first in its own state. */
struct timeline {
	struct stacks stacks;
	const struct timeline_ops *ops;
	struct writer *out;
	u64 instructions;
	struct table named_processes;
	/* How many slices there are, by the power of ten that their durations reach. */
	u64 slices[NR_DECADES];
};

/* @timeline is zeros. Returns NULL if it fails. */
struct consumer *timeline_begin(struct timeline *timeline, struct output *output,
				const struct timeline_ops *ops);
int timeline_end(struct consumer *consumer);

#endif
