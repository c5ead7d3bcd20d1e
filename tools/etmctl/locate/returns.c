// SPDX-License-Identifier: GPL-2.0
/* Finds where a function's calls end, or why that cannot be told from addresses. */
#include "code/demangle.h"
#include "body.h"
#include "locate.h"

/* How many calls deep to look for a way back to the function. */
#define RECURSION_DEPTH 3

#define INSTEAD "; use --range for its own code, or 'etmctl record' with no other filter"

static struct body read_body(const struct code *code, const struct symbol *function,
			     enum instruction_set set)
{
	if (set == A64)
		return read_a64_body(code, function);
	return read_aarch32_body(code, function, function->is_thumb ? T32 : set);
}

/* Returns the function that calls @function from within a call of it, if there is one. */
static const struct symbol *find_recursion(const struct code *code, const struct symbol *function,
					   enum instruction_set set)
{
	struct body all = read_body(code, function, set);
	size_t next = 0;

	if (numbers_have(&all.callees, function->address))
		return function;

	for (int depth = 1; depth < RECURSION_DEPTH; depth++) {
		for (size_t end = all.callees.count; next < end; next++) {
			const struct symbol *callee = code_symbol_at(code, all.callees.at[next]);
			struct body body = callee ? read_body(code, callee, set) : (struct body){};

			if (numbers_have(&body.callees, function->address))
				return callee;
			list_for_each(address, &body.callees)
				body_add_callee(&all, *address, false);
		}
	}
	return NULL;
}

static int refuse(struct location *location, const char *obstacle, const char *advice)
{
	location->obstacle = obstacle;
	return fail("%s%s", obstacle, advice);
}

int find_returns(const struct code *code, const struct symbol *function, enum instruction_set set,
		 struct location *location)
{
	const struct symbol *other = find_recursion(code, function, set);
	struct body body = read_body(code, function, set);
	const char *name = demangle(function->name);

	if (other)
		return refuse(location,
			      format("%s is recursive%s", name,
				     other == function ?
					     "" :
					     format(" (through %s)", demangle(other->name))),
			      ", so trace would stop at its innermost return" INSTEAD);

	location->returns = body.returns;
	if (body.has_tail_call) {
		other = code_symbol_at(code, body.tail_target);
		return refuse(location,
			      format("%s makes a tail call to %s", name,
				     other ? demangle(other->name) : "another function"),
			      ", so it does not always return by itself" INSTEAD
			      ", or build it with -fno-optimize-sibling-calls");
	}
	if (body.doubt)
		return refuse(
			location, format("%s %s", name, body.doubt),
			", so addresses cannot tell where a call of it begins and ends" INSTEAD);
	if (!body.returns.count)
		return refuse(location, format("%s never returns", name),
			      "; use --start or --after");
	if (body.returns.at[0] == function->address)
		return refuse(location, format("%s is a single instruction", name), INSTEAD);
	return 0;
}
