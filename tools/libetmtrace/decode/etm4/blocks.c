// SPDX-License-Identifier: GPL-2.0
/* The cache of blocks: a hash table that is emptied when it is full. */
#include <sys/mman.h>

#include "routes.h"

#define MIN_BLOCKS	  1024UL
#define MAX_BLOCKS	  (256 * 1024UL)
#define BLOCKS_PER_BUCKET 4
#define TRACE_PER_BLOCK	  4
/* In less trace, routes take longer to work out than they save. */
#define MIN_TALLIED_BY_ROUTE (2UL << 20)
#define HUGE_PAGE	     (2UL << 20)

void *alloc_in_huge_pages(size_t size)
{
	size_t alignment = size < HUGE_PAGE ? CACHE_LINE : HUGE_PAGE;
	u8 *memory = alloc(size + alignment);

	memory += -(size_t)memory % alignment;
	if (alignment == HUGE_PAGE)
		madvise(memory, size, MADV_HUGEPAGE);
	return memory;
}

struct blocks *blocks_create(size_t trace_size, enum detail detail)
{
	struct blocks *blocks = alloc(sizeof(*blocks));
	size_t capacity = MIN_BLOCKS, nr_buckets;

	while (capacity < MAX_BLOCKS && capacity < trace_size / TRACE_PER_BLOCK)
		capacity *= 2;
	nr_buckets = capacity / BLOCKS_PER_BUCKET;
	blocks->detail = detail;
	blocks->capacity = capacity;
	blocks->buckets =
		alloc_in_huge_pages(nr_buckets * sizeof(u32) + capacity * sizeof(struct block));
	blocks->at = (struct block *)(blocks->buckets + nr_buckets);
	blocks->tallied = alloc(capacity * sizeof(*blocks->tallied));
	if (detail == TALLIES ? trace_size >= MIN_TALLIED_BY_ROUTE : detail != EACH_RANGE)
		blocks->routes = routes_create(trace_size, detail == TALLIES);
	return blocks;
}

static u32 *bucket_of(const struct blocks *blocks, const struct block_key *key)
{
	u64 hash = (key->start + 5 * key->from + (size_t)key->space) * GOLDEN_RATIO >> 32;

	return &blocks->buckets[hash & (blocks->capacity / BLOCKS_PER_BUCKET - 1)];
}

/* A block can run on from one mapping into the next. */
static void find_waypoint(struct block *block)
{
	while (block->last.waypoint == NO_WAYPOINT) {
		struct bytes code = space_code_at(block->space, block_end(block));

		if (code.size < INSTRUCTION_SIZE)
			return;
		block->count += a64_scan(code, block->waits_are_waypoints, &block->last);
	}
}

struct block *blocks_at(struct blocks *blocks, const struct block_key *key)
{
	u32 *bucket = bucket_of(blocks, key);
	struct block *block;

	for (u32 n = *bucket; n; n = block->collision) {
		block = &blocks->at[n - 1];
		if (block->start == key->start && block->from == key->from &&
		    block->space == key->space && block->entered_by == key->entered_by &&
		    block->waits_are_waypoints == key->waits_are_waypoints)
			return block;
	}

	block = &blocks->at[blocks->count++];
	*block = (struct block){ .start = key->start,
				 .space = key->space,
				 .from = key->from,
				 .entered_by = key->entered_by,
				 .waits_are_waypoints = key->waits_are_waypoints,
				 .collision = *bucket };
	*bucket = blocks->count;
	find_waypoint(block);
	return block;
}

void blocks_empty(struct blocks *blocks)
{
	memset(blocks->buckets, 0, blocks->capacity / BLOCKS_PER_BUCKET * sizeof(*blocks->buckets));
	blocks->count = 0;
	if (blocks->routes)
		routes_empty(blocks->routes);
}
