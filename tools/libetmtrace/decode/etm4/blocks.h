/* SPDX-License-Identifier: GPL-2.0 */
/* A64 code as the trace sees it: runs of instructions that end in a waypoint. */
#ifndef DECODE_ETM4_BLOCKS_H
#define DECODE_ETM4_BLOCKS_H

#include "decode/event.h"
#include "util/table.h"

/* Code can be in the cache many times, under different keys. */
struct block_key {
	u64 start;
	const struct space *space;
	/* For a block that is tallied, where the one before it ended, and how. Otherwise 0. */
	u64 from;
	u8 entered_by;
	bool waits_are_waypoints;
};

struct block {
	/* The blocks that follow if it is not taken and if it is, once they are known. */
	struct block *next[2];
	/* Since it was last reported, if it is tallied. */
	u32 runs;
	/* Of instructions. */
	u32 count;
	struct instruction last;
	u64 start;
	const struct space *space;
	u64 from;
	u8 entered_by;
	bool waits_are_waypoints;
	/* For routes.c: it can be in a leg, and leaves that open if it is not taken and if it is. */
	bool fits_leg;
	bool is_open[2];
	/* The next in its bucket, counting from 1. */
	u32 collision;
};

/* A cache, for one thread. */
struct blocks {
	/* Of every decoder that uses it. */
	enum detail detail;
	struct block *at;
	u32 count;
	u32 capacity;
	u32 *buckets;
	/* Those that have runs. */
	struct block **tallied;
	u32 nr_tallied;
	/* NULL if they would not pay. */
	struct routes *routes;
};

/* For what is met in no order, where small pages would cost a fault and a TLB entry at every turn. */
void *alloc_in_huge_pages(size_t size);

struct blocks *blocks_create(size_t trace_size, enum detail detail);
/* There must be room for one more. */
struct block *blocks_at(struct blocks *blocks, const struct block_key *key);
void blocks_empty(struct blocks *blocks);

static inline void block_add_runs(struct blocks *blocks, struct block *block, u32 runs)
{
	if (!block->runs)
		blocks->tallied[blocks->nr_tallied++] = block;
	block->runs += runs;
}

static inline u64 block_end(const struct block *block)
{
	return block->start + (u64)block->count * INSTRUCTION_SIZE;
}

#endif
