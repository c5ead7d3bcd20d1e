/* SPDX-License-Identifier: GPL-2.0 */
/* What the reader and the writer of etmctl.ini must agree on. */
#ifndef CAPTURE_EXTRAS_H
#define CAPTURE_EXTRAS_H

#include "folder.h"

#define FILE_SECTION "file"
#define NO_BUILD_ID  "-"

/* A key whose value is one u64 of a structure. Each table ends with a NULL key. */
struct number_key {
	const char *key;
	size_t offset;
	bool is_address;
};

extern const struct number_key clock_keys[], loss_keys[], window_keys[];
extern const char *const history_keys[NR_HISTORY_KINDS];

static inline bool is(const char *key, const char *name)
{
	return !strcasecmp(key, name);
}

int unknown_key(const char *key);
/* Returns false if @keys has no @key; else sets *@ret. */
bool take_number(const struct number_key *keys, void *object, const char *key, const char *value,
		 int *ret);
void write_keys(FILE *file, const struct number_key *keys, const void *object);
/* Writes nothing if @text is NULL. */
void write_text_key(FILE *file, const char *key, const char *text);

#endif
