/* SPDX-License-Identifier: GPL-2.0 */
/* What a function's code shows of where its calls go, and where they end. */
#ifndef LOCATE_BODY_H
#define LOCATE_BODY_H

#include "code/code.h"

struct tail_call {
	u64 address;
	/* 0 if the code does not say. */
	u64 target;
};

struct body {
	struct numbers returns;
	/* What it calls or jumps to directly, outside itself. */
	struct numbers callees;
	bool has_tail_call;
	/* Where the first leads; 0 if the code does not say. */
	u64 tail_target;
	/* Why its entry and @returns do not mark out its calls, as in "has a computed jump"; or NULL. */
	const char *doubt;
	/* The last two are only for A64 code. */
	LIST(struct tail_call) tail_calls;
	bool jumps_to_entry;
};

static inline bool is_inside(const struct symbol *function, u64 address)
{
	return address - function->address < function->size;
}

static inline void body_add_callee(struct body *body, u64 target, bool is_tail_call)
{
	if (is_tail_call && !body->has_tail_call) {
		body->has_tail_call = true;
		body->tail_target = target;
	}
	if (target && !numbers_have(&body->callees, target))
		list_append(&body->callees, target);
}

struct body read_a64_body(const struct code *code, const struct symbol *function);
struct body read_aarch32_body(const struct code *code, const struct symbol *function,
			      enum instruction_set set);

#endif
