/* SPDX-License-Identifier: GPL-2.0 */
/* Memory and other resources that are released together, and lists that grow in them. */
#ifndef UTIL_ARENA_H
#define UTIL_ARENA_H

#include "kernel.h"

/* It begins as zeros. */
struct arena {
	struct allocation *blocks;
	struct cleanup *cleanups;
};

/* Zeroed and never NULL. It lasts until the current arena, usually the client's, is released. */
void *alloc(size_t size);
/* For what a long run would pile up. Makes @arena current; call it again with the result. */
struct arena *alloc_from(struct arena *arena);
/* Runs its cleanups, newest first, and frees its memory. It can then be used again. */
void arena_release(struct arena *arena);

/* For work that a long run repeats: all that is allocated between the two calls is released. */
struct scratch {
	struct arena arena;
	struct arena *usual;
};

void scratch_begin(struct scratch *scratch);
/* Returns @ret, and keeps the error's text if that is a failure. */
int scratch_end(struct scratch *scratch, int ret);

/* Ties a mapping, a file or another library's object to the current arena, as devres does. */
struct cleanup *cleanup_add(void (*release)(void *data), void *data);
/* Releases it early, if it is not NULL. The arena then will not. */
void cleanup_run(struct cleanup **cleanup);
#define __run_cleanup ATTRIBUTE(cleanup(cleanup_run), unused)

void *list_grow(void *items, size_t count, size_t size);

#define LIST(type)            \
	struct {              \
		type *at;     \
		size_t count; \
	}

/* Evaluates to a pointer to the new item. Earlier pointers into the list go stale. */
#define list_add(list)                                                           \
	((list)->at = list_grow((list)->at, (list)->count, sizeof(*(list)->at)), \
	 &(list)->at[(list)->count++])
#define list_append(list, ...)                           \
	do {                                             \
		typeof(*(list)->at) added = __VA_ARGS__; \
		*list_add(list) = added;                 \
	} while (0)
/* For a list that is filled over and over. @index may be one past its end. */
#define list_set(list, index, item)              \
	do {                                     \
		if ((index) == (list)->count)    \
			list_append(list, item); \
		(list)->at[index] = (item);      \
	} while (0)
#define list_for_each(item, list)                                                                 \
	for (typeof((list)->at + 0) item = (list)->at; item && item < (list)->at + (list)->count; \
	     item++)

#endif
