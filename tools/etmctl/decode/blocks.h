/* SPDX-License-Identifier: GPL-2.0 */
/* A64 code as the trace sees it: runs of instructions that end in a waypoint. */
#ifndef DECODE_BLOCKS_H
#define DECODE_BLOCKS_H

#include "event.h"

enum waypoint {
	/* Only at the end of the code. */
	NO_WAYPOINT,
	/* Taken or not, where it leads is in the instruction. */
	DIRECT,
	INDIRECT,
};

struct instruction {
	/* From its own address, if it is direct and taken. */
	int jump;
	u8 waypoint;
	/* If it is taken. */
	u8 ending;
};

struct block {
	u64 start;
	/* The blocks that follow if it is not taken and if it is, once they are known. */
	struct block *next[2];
	const struct space *space;
	struct instruction last;
	/* Of instructions. */
	u32 count;
	/* The next in its bucket, counting from 1. */
	u32 collision : 31;
	u32 waits_are_waypoints : 1;
};

/* A cache, for one thread. It is emptied when it is full, so a look-up outdates earlier ones. */
struct blocks {
	struct block *at;
	u32 count;
	u32 capacity;
	u32 *buckets;
};

struct blocks *blocks_create(size_t trace_size);
struct block *blocks_at(struct blocks *blocks, const struct space *space, u64 address,
			bool waits_are_waypoints);
/* Looks up what comes after a waypoint that is direct or not taken, and remembers it. */
struct block *blocks_after(struct blocks *blocks, struct block *block, bool taken);

static inline u64 block_end(const struct block *block)
{
	return block->start + (u64)block->count * INSTRUCTION_SIZE;
}

/* a64.c. @code has at least one instruction. */
struct instruction a64_classify(const u8 *code, bool waits_are_waypoints);
/* WFI, WFE and their forms with a timeout. */
bool a64_is_wait(const u8 *code);

#endif
