/* SPDX-License-Identifier: GPL-2.0 */
/* From an address to its function, quickly. Each function has one record, however it is mapped. */
#ifndef OUTPUT_FUNCTION_H
#define OUTPUT_FUNCTION_H

#include "image/space.h"
#include "table.h"

#define NR_SITES 16384

/* It may also stand for all of a program's code that has no name, or for an exception. */
struct function {
	/* Safe for a terminal. */
	const char *name;
	/* Each may be NULL. */
	struct program *program;
	const struct symbol *symbol;
	/* As linked. */
	u64 address;
	/* 0 if it has no symbol. */
	u64 size;
	bool is_setjmp;
	/* It only leads to a function in a library. */
	bool is_stub;
	/* It is where its program begins. */
	bool is_start;
	/* Some of it has been seen in the trace. */
	bool has_run;

	/* These are for the format to use. */
	const char *label;
	u64 instructions;
	u64 calls;
};

struct site {
	u64 address;
	const struct space *space;
	struct function *function;
	/* How far @address is from where it was linked. */
	u64 bias;
	/* It is the first instruction of a named function, or of its program. */
	bool is_entry;
};

struct functions {
	LIST(struct function *) all;
	struct table known;
	struct site sites[NR_SITES];
};

/* A record with only a name. */
struct function *function_named(const char *name);
/* For an address that may not have run. */
struct site site_look_up(struct functions *functions, const struct space *space, u64 address);
/* The function that was called at @site, even if no symbol names it. */
struct function *function_called_at(struct functions *functions, const struct site *site);
/* Without its folder. */
const char *program_name(const struct program *program);

/* For an address that ran. The result lasts until the next call. */
static inline const struct site *site_at(struct functions *functions, const struct space *space,
					 u64 address)
{
	struct site *site = &functions->sites[(address >> 2 ^ address >> 16) % NR_SITES];

	if (site->address != address || site->space != space) {
		*site = site_look_up(functions, space, address);
		site->function->has_run = true;
	}
	return site;
}

#endif
