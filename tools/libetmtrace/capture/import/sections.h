/* SPDX-License-Identifier: GPL-2.0 */
/* A snapshot's INI file, held whole. Sections and keys are found in any letter case. */
#ifndef CAPTURE_IMPORT_SECTIONS_H
#define CAPTURE_IMPORT_SECTIONS_H

#include "util/util.h"

struct pair {
	const char *path;
	unsigned int line;
	const char *key;
	const char *value;
	/*
	 * In this format a comment needs no blank before it, yet names do hold ';' and '#'.
	 * This is @value up to the first of those, unless it was in quotes.
	 */
	const char *short_value;
};

struct section {
	const char *path;
	const char *name;
	LIST(struct pair) pairs;
};

struct sections {
	const char *path;
	LIST(struct section) list;
};

int sections_read(const char *path, struct sections *file);
/* The lines under every heading of that name, which may be none. */
const struct section *section_named(const struct sections *file, const char *name);
/* NULL if it has no such key, or no value for it. */
const struct pair *section_get(const struct section *section, const char *key);
int section_require(const struct section *section, const char *key, const struct pair **pair);

/* As in "dir/trace.ini:7". */
const char *pair_place(const struct pair *pair);
/* By C's rules. Leaves @number alone if @pair is NULL. */
int pair_number(const struct pair *pair, u64 *number);

#endif
