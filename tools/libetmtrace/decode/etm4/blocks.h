/* SPDX-License-Identifier: GPL-2.0 */
/* A64 code as the trace sees it: runs of instructions that end in a waypoint. */
#ifndef DECODE_ETM4_BLOCKS_H
#define DECODE_ETM4_BLOCKS_H

#include "decode/event.h"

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
	/* The next in its bucket, counting from 1. */
	u32 collision;
};

/* A cache, for one thread. */
struct blocks {
	struct block *at;
	u32 count;
	u32 capacity;
	u32 *buckets;
	/* Those that have runs. */
	struct block **tallied;
	u32 nr_tallied;
};

struct blocks *blocks_create(size_t trace_size);
/* There must be room for one more. */
struct block *blocks_at(struct blocks *blocks, const struct block_key *key);
void blocks_empty(struct blocks *blocks);

static inline u64 block_end(const struct block *block)
{
	return block->start + (u64)block->count * INSTRUCTION_SIZE;
}

#endif
