// SPDX-License-Identifier: GPL-2.0
#include "blocks.h"

#define MIN_BLOCKS	  256
#define MAX_BLOCKS	  (256 * 1024)
#define BLOCKS_PER_BUCKET 4

struct blocks *blocks_create(size_t trace_size)
{
	struct blocks *blocks = alloc(sizeof(*blocks));

	blocks->capacity = MIN_BLOCKS;
	while (blocks->capacity < MAX_BLOCKS && blocks->capacity < trace_size)
		blocks->capacity *= 2;
	blocks->at = alloc(blocks->capacity * sizeof(*blocks->at));
	blocks->buckets = alloc(blocks->capacity / BLOCKS_PER_BUCKET * sizeof(*blocks->buckets));
	return blocks;
}

/* Code that is close together stays so, which is kind to the processor's cache. */
static u32 *bucket_of(const struct blocks *blocks, const struct space *space, u64 address)
{
	u64 hash = (address >> 3) + (address >> 19) + ((size_t)space >> 2);

	return &blocks->buckets[hash & (blocks->capacity / BLOCKS_PER_BUCKET - 1)];
}

static void find_waypoint(struct block *block)
{
	struct bytes code = {};

	while (block->last.waypoint == NO_WAYPOINT) {
		if (code.size < INSTRUCTION_SIZE)
			code = space_code_at(block->space, block_end(block));
		if (code.size < INSTRUCTION_SIZE)
			return;
		block->last = a64_classify(code.data, block->waits_are_waypoints);
		block->count++;
		code.data += INSTRUCTION_SIZE;
		code.size -= INSTRUCTION_SIZE;
	}
}

struct block *blocks_at(struct blocks *blocks, const struct space *space, u64 address,
			bool waits_are_waypoints)
{
	u32 *bucket = bucket_of(blocks, space, address);
	struct block *block;

	for (u32 n = *bucket; n; n = block->collision) {
		block = &blocks->at[n - 1];
		if (block->start == address && block->space == space &&
		    block->waits_are_waypoints == waits_are_waypoints)
			return block;
	}

	if (blocks->count == blocks->capacity) {
		memset(blocks->buckets, 0, blocks->capacity / BLOCKS_PER_BUCKET * sizeof(*bucket));
		blocks->count = 0;
	}
	block = &blocks->at[blocks->count++];
	*block = (struct block){ address, .space = space, .collision = *bucket,
				 .waits_are_waypoints = waits_are_waypoints };
	*bucket = blocks->count;
	find_waypoint(block);
	return block;
}

struct block *blocks_after(struct blocks *blocks, struct block *block, bool taken)
{
	u64 address = block_end(block) + (taken ? block->last.jump - INSTRUCTION_SIZE : 0);
	bool may_empty = blocks->count == blocks->capacity;
	struct block *next = blocks_at(blocks, block->space, address, block->waits_are_waypoints);

	if (!may_empty && next->last.waypoint != NO_WAYPOINT)
		block->next[taken] = next;
	return next;
}
