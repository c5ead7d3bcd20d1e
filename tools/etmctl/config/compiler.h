/* SPDX-License-Identifier: GPL-2.0 */
/* Shared by the two halves of the compiler: precise filters, and the imprecise gate. */
#ifndef CONFIG_COMPILER_H
#define CONFIG_COMPILER_H

#include "budget.h"
#include "request.h"

struct compiler {
	const struct request *request;
	u64 *reg;
	struct budget budget;
	/* The thread that points answer to, or 0. */
	u32 thread;
	/* The comparators that hold single addresses. */
	u16 points;
};

/* Returns the bit of a comparator that matches @address. */
u16 compile_point(struct compiler *compiler, u64 address, const char *by);
void compile_events(struct compiler *compiler);
void compile_gate(struct compiler *compiler);

/* One --after, with the start/stop switch free, can be exact. */
static inline bool after_is_a_start(const struct request *request)
{
	return request_count(request, OPT_AFTER) == 1 && !request_find(request, OPT_FUNCTION) &&
	       !request_find(request, OPT_START) && !request_find(request, OPT_STOP);
}

#endif
