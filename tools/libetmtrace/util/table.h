/* SPDX-License-Identifier: GPL-2.0 */
/* A hash table whose key is an owner, such as a program, and a number, such as an address. */
#ifndef UTIL_TABLE_H
#define UTIL_TABLE_H

#include "util.h"

#define GOLDEN_RATIO 0x61c8864680b583ebULL

struct table_entry {
	/* Never NULL. */
	const void *owner;
	u64 key;
	union {
		u64 count;
		void *item;
	};
};

struct table {
	struct table_entry *slots;
	size_t capacity;
	size_t count;
};

/* For table_get(). */
struct table_entry *table_search(struct table *table, const void *owner, u64 key);

/* Where the search for an entry begins. The table must have slots. */
static inline size_t table_home(const struct table *table, const void *owner, u64 key)
{
	return ((size_t)owner * GOLDEN_RATIO + key) * GOLDEN_RATIO >>
	       (64 - __ffs64(table->capacity));
}

/* Adds it, with a value of zero, if it is new. Earlier pointers into the table go stale. */
static inline struct table_entry *table_get(struct table *table, const void *owner, u64 key)
{
	if (table->capacity) {
		struct table_entry *home = &table->slots[table_home(table, owner, key)];

		if (home->owner == owner && home->key == key)
			return home;
	}
	return table_search(table, owner, key);
}

/* Keeps the memory for what comes next. */
void table_empty(struct table *table);

struct table_entries {
	struct table_entry *at;
	size_t count;
};

/* Those of @owner, in order of key. */
struct table_entries table_list(const struct table *table, const void *owner);

#endif
