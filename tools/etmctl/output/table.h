/* SPDX-License-Identifier: GPL-2.0 */
/* A hash table whose key is an owner, such as a program, and a number, such as an address. */
#ifndef OUTPUT_TABLE_H
#define OUTPUT_TABLE_H

#include "util/util.h"

struct entry {
	/* Never NULL. */
	const void *owner;
	u64 key;
	union {
		u64 count;
		void *item;
	};
};

struct table {
	struct entry *slots;
	size_t capacity;
	size_t count;
};

/* Adds it, with a value of zero, if it is new. Earlier pointers into the table go stale. */
struct entry *table_entry(struct table *table, const void *owner, u64 key);
/* Keeps the memory for what comes next. */
void table_empty(struct table *table);

struct entries {
	struct entry *at;
	size_t count;
};

/* Those of @owner, in order of key. */
struct entries table_entries_of(const struct table *table, const void *owner);

#endif
