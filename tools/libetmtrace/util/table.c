// SPDX-License-Identifier: GPL-2.0
/* Open addressing, with linear probing. Nothing is ever removed. */
#include "table.h"

#define FIRST_CAPACITY 64
/* Up to this size, room is cheaper than a search. */
#define SPARSE_CAPACITY 32768

static struct table_entry *slot_for(const struct table *table, const void *owner, u64 key)
{
	for (size_t i = table_home(table, owner, key);; i++) {
		struct table_entry *slot = &table->slots[i & (table->capacity - 1)];

		if (!slot->owner || (slot->owner == owner && slot->key == key))
			return slot;
	}
}

static void grow(struct table *table)
{
	struct table old = *table;

	table->capacity = 2 * old.capacity ?: FIRST_CAPACITY;
	table->slots = alloc(table->capacity * sizeof(*table->slots));
	for (size_t i = 0; i < old.capacity; i++)
		if (old.slots[i].owner)
			*slot_for(table, old.slots[i].owner, old.slots[i].key) = old.slots[i];
}

struct table_entry *table_search(struct table *table, const void *owner, u64 key)
{
	struct table_entry *slot;

	if ((table->capacity < SPARSE_CAPACITY ? 8 : 2) * table->count >= table->capacity)
		grow(table);
	slot = slot_for(table, owner, key);
	if (!slot->owner) {
		*slot = (struct table_entry){ .owner = owner, .key = key };
		table->count++;
	}
	return slot;
}

void table_empty(struct table *table)
{
	for (size_t i = 0; i < table->capacity; i++)
		table->slots[i].owner = NULL;
	table->count = 0;
}

static int by_key(const void *left, const void *right)
{
	const struct table_entry *a = left, *b = right;

	return (a->key > b->key) - (a->key < b->key);
}

struct table_entries table_list(const struct table *table, const void *owner)
{
	struct table_entries entries = {};

	for (size_t i = 0; i < table->capacity; i++)
		if (table->slots[i].owner == owner)
			list_append(&entries, table->slots[i]);
	if (entries.count)
		qsort(entries.at, entries.count, sizeof(*entries.at), by_key);
	return entries;
}
