/* SPDX-License-Identifier: GPL-2.0 */
/* Which inlined function each instruction is in. Addresses are as linked. */
#ifndef CODE_INLINES_H
#define CODE_INLINES_H

#include "program.h"

/* One place where a function was inlined. */
struct inlined {
	const char *linkage_name;
	/* NULL if it was inlined straight into a real function. */
	const struct inlined *outer;
};

/* The innermost; or NULL. Only the first call for each compilation unit is slow. */
const struct inlined *inlined_at(struct program *program, u64 address);

#endif
