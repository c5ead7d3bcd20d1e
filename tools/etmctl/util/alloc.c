// SPDX-License-Identifier: GPL-2.0
#include <err.h>

#include "util.h"

#define FIRST_CAPACITY 8

struct block {
	struct block *next;
	max_align_t data[];
};

static struct block *blocks;

void *alloc(size_t size)
{
	struct block *block = calloc(1, sizeof(*block) + size);

	if (!block)
		err(EXIT_FAILURE, "cannot allocate %zu bytes", size);
	block->next = blocks;
	blocks = block;
	return block->data;
}

void alloc_release(void)
{
	while (blocks) {
		struct block *next = blocks->next;

		free(blocks);
		blocks = next;
	}
}

/* Capacity is the next power of two, so a list need not store it. */
void *list_grow(void *items, size_t count, size_t size)
{
	if (!items)
		return alloc(FIRST_CAPACITY * size);
	if (count < FIRST_CAPACITY || (count & (count - 1)))
		return items;
	return memcpy(alloc(2 * count * size), items, count * size);
}

bool numbers_have(const struct numbers *numbers, u64 number)
{
	list_for_each(item, numbers)
		if (*item == number)
			return true;
	return false;
}
