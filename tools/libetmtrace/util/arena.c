// SPDX-License-Identifier: GPL-2.0
/* Arenas, and the client whose arena is current. */
#include <stdint.h>

#include "client.h"
#include "util.h"

#define FIRST_CAPACITY 8

struct allocation {
	struct allocation *next;
	max_align_t data[];
};

struct cleanup {
	struct cleanup *next;
	/* NULL once it has run. */
	void (*release)(void *data);
	void *data;
};

static __thread struct client *entered;

struct client *client_enter(struct client *client)
{
	swap(client, entered);
	return client;
}

struct client *current_client(void)
{
	return entered;
}

static struct arena *current_arena(void)
{
	return entered->other_arena ?: &entered->arena;
}

static void *try_alloc(size_t size)
{
	struct arena *arena = current_arena();
	struct allocation *block = calloc(1, sizeof(*block) + min_t(size_t, size, PTRDIFF_MAX));

	if (!block)
		return NULL;
	block->next = arena->blocks;
	arena->blocks = block;
	return block->data;
}

static _Noreturn void give_up(size_t size)
{
	entered->out_of_memory(entered, size);
	__builtin_unreachable();
}

void *alloc(size_t size)
{
	void *memory = try_alloc(size);

	if (!memory)
		give_up(size);
	return memory;
}

struct arena *alloc_from(struct arena *arena)
{
	swap(arena, entered->other_arena);
	return arena;
}

struct cleanup *cleanup_add(void (*release)(void *data), void *data)
{
	struct cleanup *cleanup = try_alloc(sizeof(*cleanup));
	struct arena *arena = current_arena();

	if (!cleanup) {
		release(data);
		give_up(sizeof(*cleanup));
	}
	*cleanup = (struct cleanup){ .next = arena->cleanups, .release = release, .data = data };
	arena->cleanups = cleanup;
	return cleanup;
}

void cleanup_run(struct cleanup **cleanup)
{
	if (!*cleanup || !(*cleanup)->release)
		return;
	(*cleanup)->release((*cleanup)->data);
	(*cleanup)->release = NULL;
}

void arena_release(struct arena *arena)
{
	for (; arena->cleanups; arena->cleanups = arena->cleanups->next)
		cleanup_run(&arena->cleanups);
	while (arena->blocks) {
		struct allocation *next = arena->blocks->next;

		free(arena->blocks);
		arena->blocks = next;
	}
}

void scratch_begin(struct scratch *scratch)
{
	scratch->arena = (struct arena){};
	scratch->usual = alloc_from(&scratch->arena);
}

int scratch_end(struct scratch *scratch, int ret)
{
	alloc_from(scratch->usual);
	if (ret < 0)
		error_set("%s", error_text());
	else
		error_forget();
	arena_release(&scratch->arena);
	return ret;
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
