/* SPDX-License-Identifier: GPL-2.0 */
/* From an address to its function, quickly. Each function has one record, however it is mapped. */
#ifndef ANALYSIS_FUNCTION_H
#define ANALYSIS_FUNCTION_H

#include "code/inlines.h"
#include "code/space.h"
#include "util/table.h"

#define NR_EXTENTS 16384

/* It may also stand for a program's code of unknown bounds, inlined code, or an exception. */
struct function {
	/* Safe for a terminal. */
	const char *name;
	/* Each may be NULL. */
	const char *linkage_name;
	struct program *program;
	const struct symbol *symbol;
	/* As linked. */
	u64 address;
	/* 0 if it is not known. */
	u64 size;
	/* A branch from beyond this offset goes to another coroutine; 0 if it has none. */
	u32 stack_switch;
	/* Its code begins at @address, which is not so of a program's unnamed code. */
	bool has_entry;
	bool is_setjmp;
	/* The kernel runs instructions here that its probes have displaced. */
	bool is_probe_slot;
	/* As in struct symbol. */
	bool is_stub;
	bool is_binder;
	bool is_inlined;
	/* It stands for all code that the capture lacks. */
	bool is_missing;
	/* It is where its program begins. */
	bool is_start;
	/* Some of it has been seen in the trace. */
	bool has_run;

	/* These are for the one analysis or format that is running. */
	const char *label;
	struct function_counts {
		u64 instructions;
		u64 calls;
		u64 cycles;
	} counts;
	/* In nanoseconds; see times.h. */
	struct function_times {
		u64 self;
		u64 untraced;
		u64 total;
		u64 off_cpu;
		u64 own_off_cpu;
		u64 longest;
	} times;
};

/* A run of addresses that all belong to one function. */
struct extent {
	u64 start;
	u64 size;
	const struct space *space;
	struct function *function;
	/* NULL unless it is inlined code, and that is shown. */
	const struct inlined *inlined;
	/* Whose own instructions these are: the inlined function, or else @function. */
	struct function *self;
	/* How far it is from where it was linked. */
	u64 bias;
};

struct site {
	u64 address;
	struct function *function;
	const struct inlined *inlined;
	struct function *self;
	u64 bias;
	/* It is the first instruction of a function of known bounds, or of its program. */
	bool is_entry;
};

/* What the user has chosen to see. */
struct view {
	/* NULL for linkage names. */
	const char *(*demangle)(const char *linkage_name);
	/* Needed only to choose calls by name. It and @demangle are libiberty's, which etmctl links. */
	bool (*is_name_of)(const char *text, const char *linkage_name);
	/* Otherwise a stub has no frame, and its instructions are its caller's. */
	bool shows_stubs;
	/* Ranges must then come through split_at_inlines(). */
	bool shows_inlines;
};

/* It begins as zeros, but for @view. */
struct functions {
	struct view view;
	LIST(struct function *) all;
	struct table known;
	struct table inlined;
	/* A cache, by address. Most ranges are in the same one as the range before. */
	struct extent extents[NR_EXTENTS];
	size_t latest;
};

/* A record with only a name. */
struct function *function_named(const char *name);
/* For an address that may not have run. */
struct site site_look_up(struct functions *functions, const struct space *space, u64 address);
/* The function that was called at @site, even if no symbol names it. */
struct function *function_called_at(struct functions *functions, const struct site *site);
/* All the places where one function was inlined into @program have one record. */
struct function *function_of_inlined(struct functions *functions, struct program *program,
				     const struct inlined *inlined);
/* Safe for a terminal, and demangled if the view is. */
const char *shown_name(const struct functions *functions, const char *linkage_name);
/* Without its folder. */
const char *program_name(const struct program *program);
/* As in "main+0x1c". */
const char *place_text(const struct functions *functions, const struct place *place);

/* For extent_at(). */
void extent_find(struct functions *functions, const struct space *space, u64 address,
		 struct extent *extent);

static inline bool extent_has(const struct extent *extent, const struct space *space, u64 address)
{
	return address - extent->start < extent->size && extent->space == space;
}

static inline struct site site_in(const struct extent *extent, u64 address)
{
	struct function *function = extent->function;

	return (struct site){
		.address = address,
		.function = function,
		.inlined = extent->inlined,
		.self = extent->self,
		.bias = extent->bias,
		.is_entry = (address - extent->bias == function->address) & function->has_entry,
	};
}

/* That of the last address given to either of the next two. */
static inline const struct extent *latest_extent(const struct functions *functions)
{
	return &functions->extents[functions->latest];
}

/* For an address that ran, and is likely to be in another function than the last. */
static inline const struct extent *extent_at(struct functions *functions, const struct space *space,
					     u64 address)
{
	size_t slot = (address >> 2 ^ address >> 16) % NR_EXTENTS;
	struct extent *extent = &functions->extents[slot];

	if (!extent_has(extent, space, address))
		extent_find(functions, space, address, extent);
	functions->latest = slot;
	return extent;
}

/* For an address that ran. */
static inline struct site site_at(struct functions *functions, const struct space *space,
				  u64 address)
{
	const struct extent *extent = latest_extent(functions);

	if (!extent_has(extent, space, address))
		extent = extent_at(functions, space, address);
	return site_in(extent, address);
}

#endif
