// SPDX-License-Identifier: GPL-2.0
/* Compresses each block by itself, so that reading one costs the same however many there are. */
#include <zstd.h>

#include "path-store.h"

#define QUICKEST_LEVEL 1

struct buffer {
	u8 *data;
	size_t size;
};

struct path_store {
	FILE *file;
	u64 size;
	struct buffer plain;
	struct buffer packed;
	/* What @plain holds; or NULL. */
	const struct block_place *loaded;
	struct path_block block;
};

static void close_temporary(void *file)
{
	fclose(file);
}

static int fail_to_keep(void)
{
	return fail("cannot keep the path in " P_tmpdir ": %m; make room there");
}

struct path_store *path_store_create(void)
{
	struct path_store *store = alloc(sizeof(*store));

	store->file = tmpfile();
	if (!store->file) {
		fail_to_keep();
		return NULL;
	}
	cleanup_add(close_temporary, store->file);
	return store;
}

static void make_room(struct buffer *buffer, size_t size)
{
	if (size > buffer->size)
		*buffer = (struct buffer){ .data = alloc(2 * size), .size = 2 * size };
}

int path_store_add(struct path_store *store, struct stored_thread *thread, struct path_block *block)
{
	size_t ranges = block->ranges.count * sizeof(struct stored_range);
	size_t callers = block->callers.count * sizeof(struct stored_caller), size;
	struct stored_range *range = block->ranges.at;

	/* As differences they are nearly all alike. */
	for (size_t i = block->ranges.count; --i;) {
		range[i].order -= range[i - 1].order;
		range[i].caller -= range[i - 1].caller;
	}
	make_room(&store->plain, ranges + callers);
	make_room(&store->packed, ZSTD_compressBound(ranges + callers));
	memcpy(mempcpy(store->plain.data, range, ranges), block->callers.at, callers);
	size = ZSTD_compress(store->packed.data, store->packed.size, store->plain.data,
			     ranges + callers, QUICKEST_LEVEL);
	if (ZSTD_isError(size))
		return fail_for_memory();
	errno = ENOSPC;
	if (pwrite(fileno(store->file), store->packed.data, size, (off_t)store->size) !=
	    (ssize_t)size)
		return fail_to_keep();

	list_append(&thread->blocks, (struct block_place){ .first_order = range[0].order,
							   .offset = store->size,
							   .size = size,
							   .nr_callers = block->callers.count });
	thread->nr_ranges += block->ranges.count;
	store->size += size;
	store->loaded = NULL;
	return 0;
}

/* Both buffers have been large enough since the block was added. */
const struct path_block *path_store_load(struct path_store *store,
					 const struct stored_thread *thread, u64 index)
{
	const struct block_place *place = &thread->blocks.at[index / RANGES_IN_A_BLOCK];
	struct stored_range *range = (struct stored_range *)store->plain.data;
	size_t count = min_t(u64, RANGES_IN_A_BLOCK,
			     thread->nr_ranges - (index - index % RANGES_IN_A_BLOCK));

	if (place == store->loaded)
		return &store->block;
	store->loaded = NULL;
	if (pread(fileno(store->file), store->packed.data, place->size, (off_t)place->offset) !=
		    (ssize_t)place->size ||
	    ZSTD_isError(
		    ZSTD_decompress(range, store->plain.size, store->packed.data, place->size))) {
		error_set("cannot read the path back from " P_tmpdir ": %m");
		return NULL;
	}
	for (size_t i = 1; i < count; i++) {
		range[i].order += range[i - 1].order;
		range[i].caller += range[i - 1].caller;
	}
	store->block = (struct path_block){
		.ranges = { range, count },
		.callers = { (struct stored_caller *)(range + count), place->nr_callers },
	};
	store->loaded = place;
	return &store->block;
}
