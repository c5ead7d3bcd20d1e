/* SPDX-License-Identifier: GPL-2.0 */
/* From an address to its function, quickly. Each function has one record, however it is mapped. */
#ifndef OUTPUT_FUNCTION_H
#define OUTPUT_FUNCTION_H

#include "image/space.h"
#include "table.h"

#define NR_EXTENTS 16384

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
	/* Its code begins at @address, which is not so of a program's unnamed code. */
	bool has_entry;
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

/* A run of addresses that all belong to one function. */
struct extent {
	u64 start;
	u64 size;
	const struct space *space;
	struct function *function;
	/* How far it is from where it was linked. */
	u64 bias;
};

struct site {
	u64 address;
	struct function *function;
	u64 bias;
	/* It is the first instruction of a named function, or of its program. */
	bool is_entry;
};

struct functions {
	LIST(struct function *) all;
	struct table known;
	/* Two caches: most ranges are in the function of the one before. */
	struct extent latest;
	struct extent extents[NR_EXTENTS];
};

/* A record with only a name. */
struct function *function_named(const char *name);
/* For an address that may not have run. */
struct site site_look_up(struct functions *functions, const struct space *space, u64 address);
/* The function that was called at @site, even if no symbol names it. */
struct function *function_called_at(struct functions *functions, const struct site *site);
/* Without its folder. */
const char *program_name(const struct program *program);

/* For site_at(). */
void functions_turn_to(struct functions *functions, const struct space *space, u64 address);

static inline bool extent_has(const struct extent *extent, const struct space *space, u64 address)
{
	return address - extent->start < extent->size && extent->space == space;
}

static inline struct site site_in(const struct extent *extent, u64 address)
{
	struct function *function = extent->function;

	return (struct site){ address, function, extent->bias,
			      (address - extent->bias == function->address) & function->has_entry };
}

/* For an address that ran. */
static inline struct site site_at(struct functions *functions, const struct space *space,
				  u64 address)
{
	if (!extent_has(&functions->latest, space, address))
		functions_turn_to(functions, space, address);
	return site_in(&functions->latest, address);
}

#endif
