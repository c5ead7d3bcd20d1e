/* SPDX-License-Identifier: GPL-2.0 */
/* A snapshot's INI file, held whole. Sections and keys are found in any letter case. */
#ifndef CAPTURE_SECTIONS_H
#define CAPTURE_SECTIONS_H

#include "util/util.h"

struct pair {
	const char *key;
	const char *value;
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
/* An empty one, if there is none. */
const struct section *section_named(const struct sections *file, const char *name);
/* NULL if it has no such key. */
const char *section_get(const struct section *section, const char *key);
int section_require(const struct section *section, const char *key, const char **value);
/* By C's rules. Leaves @number alone if @text is NULL. */
int section_number(const struct section *section, const char *text, u64 *number);

#endif
