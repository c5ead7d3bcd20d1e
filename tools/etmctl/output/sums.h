/* SPDX-License-Identifier: GPL-2.0 */
/* Counts that are added up over many captures, and outlast each of them. */
#ifndef OUTPUT_SUMS_H
#define OUTPUT_SUMS_H

#include "util/util.h"

/* All but @count is its key. Sums are ordered by @text, with those that have a @name first. */
struct sum {
	const char *text;
	/* May be NULL. */
	const char *name;
	u64 first;
	u64 second;
	u64 count;
};

struct sum_list {
	struct sum *at;
	size_t count;
};

/* It lasts as long as the arena that is current now. */
struct sums *sums_create(void);
/* It copies what it keeps. */
void sums_add(struct sums *sums, struct sum sum);
struct sum_list sums_list(const struct sums *sums);

#endif
