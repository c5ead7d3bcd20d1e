/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Whom the library is working for. It keeps no state of its own: memory, the last error
 * and notes all belong to the client that the calling thread has entered.
 */
#ifndef UTIL_CLIENT_H
#define UTIL_CLIENT_H

#include "arena.h"

/* The owner fills in the two functions, and leaves the rest as zeros. */
struct client {
	/* Gets each note(). @text is in the current arena, and may hold any byte but 0. */
	void (*note)(struct client *client, const char *text);
	/* Called in place of a failed allocation. It must not return. */
	void (*out_of_memory)(struct client *client, size_t size);

	struct arena arena;
	/* If it is not NULL, alloc() takes from this instead. */
	struct arena *other_arena;
	/* NULL until something fails. */
	const char *error;
};

/* Makes @client, which may be NULL, this thread's. Returns the one before, to enter again. */
struct client *client_enter(struct client *client);
/* This thread's. Only a thread that has one may allocate, fail or make a note. */
struct client *current_client(void);

#endif
