/* SPDX-License-Identifier: GPL-2.0 */
/* Every range that a process ran, with its call stack, on disk and in any order of reading. */
#ifndef ANALYSIS_PATH_STORE_H
#define ANALYSIS_PATH_STORE_H

#include "util/util.h"

#define RANGES_IN_A_BLOCK 4096

struct stored_range {
	u64 start;
	/* Its place among the ranges of all threads. */
	u64 order;
	/* In its block's callers; 0 if none is known. */
	u32 caller;
	u32 instructions : 31;
	/* The trace does not show how the thread came here. */
	u32 follows_gap : 1;
};

struct stored_caller {
	u64 return_address;
	/* The next one out, as in struct stored_range. */
	u32 caller;
	/* How many callers there are, with this one. */
	u32 depth;
};

/* It needs no other. Its first caller stands for none. */
struct path_block {
	LIST(struct stored_range) ranges;
	LIST(struct stored_caller) callers;
};

struct block_place {
	u64 first_order;
	u64 offset;
	u32 size;
	u32 nr_callers;
};

struct stored_thread {
	u32 tid;
	/* All its blocks but the last are full. */
	u64 nr_ranges;
	LIST(struct block_place) blocks;
};

struct path_store;

/* In a temporary file, which the current arena closes. Returns NULL if it fails. */
struct path_store *path_store_create(void);
/* Adds @block, which it spoils, to @thread. */
int path_store_add(struct path_store *store, struct stored_thread *thread,
		   struct path_block *block);
/* The block that has @thread's range @index. It lasts until the next call. NULL if it fails. */
const struct path_block *path_store_load(struct path_store *store,
					 const struct stored_thread *thread, u64 index);

#endif
