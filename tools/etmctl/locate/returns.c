// SPDX-License-Identifier: GPL-2.0
/* Reads a function's A64 code to find where its calls end. */
#include "code/a64.h"
#include "code/demangle.h"
#include "locate.h"

/* How many calls deep to look for a way back to the function. */
#define RECURSION_DEPTH 3

#define INSTEAD "; use --range for its own code, or 'etmctl record' with no other filter"

enum flow { FLOW_ON, FLOW_CALL, FLOW_JUMP, FLOW_INDIRECT_JUMP, FLOW_RETURN };

/* ftrace keeps a pointer before each kernel function; its top half is no instruction. */
static bool is_pointer(u64 address, struct bytes bytes)
{
	return address % sizeof(u64) == 0 && bytes.size >= sizeof(u64) &&
	       a64_opcode(bytes.data + INSTRUCTION_SIZE) >> 16 == 0xffff;
}

/* Sets *@target only for a direct branch. */
static enum flow classify(const struct code *code, u64 address, u64 *target)
{
	struct bytes bytes = code_at(code, address);
	struct instruction instruction;

	if (bytes.size < INSTRUCTION_SIZE || is_pointer(address, bytes))
		return FLOW_ON;
	instruction = a64_classify(bytes.data, false);
	if (instruction.ending == RETURNS)
		return FLOW_RETURN;
	if (instruction.waypoint == DIRECT && instruction.ending != FALLS_THROUGH) {
		*target = address + instruction.jump;
		return instruction.ending == CALLS ? FLOW_CALL : FLOW_JUMP;
	}
	return instruction.ending == JUMPS ? FLOW_INDIRECT_JUMP : FLOW_ON;
}

static bool is_inside(const struct symbol *function, u64 address)
{
	return address - function->address < function->size;
}

static void add_callees(const struct code *code, const struct symbol *function,
			struct numbers *callees)
{
	for (u64 at = function->address; is_inside(function, at); at += INSTRUCTION_SIZE) {
		u64 target = 0;
		enum flow flow = classify(code, at, &target);

		if ((flow == FLOW_CALL || (flow == FLOW_JUMP && !is_inside(function, target))) &&
		    !numbers_have(callees, target))
			list_append(callees, target);
	}
}

/* Returns the function that calls @function from within a call of it, if there is one. */
static const struct symbol *find_recursion(const struct code *code, const struct symbol *function)
{
	struct numbers callees = {};
	size_t next = 0;

	add_callees(code, function, &callees);
	if (numbers_have(&callees, function->address))
		return function;

	for (int depth = 1; depth < RECURSION_DEPTH; depth++) {
		for (size_t end = callees.count; next < end; next++) {
			const struct symbol *callee = code_symbol_at(code, callees.at[next]);

			if (callee)
				add_callees(code, callee, &callees);
			if (numbers_have(&callees, function->address))
				return callee;
		}
	}
	return NULL;
}

static bool is_tail_call(const struct code *code, const struct symbol *function, u64 at,
			 u64 *target)
{
	enum flow flow = classify(code, at, target);
	struct bytes whole = code_at(code, function->address);
	u64 offset = at - function->address;

	if (flow == FLOW_INDIRECT_JUMP)
		return offset >= whole.size || !a64_is_table_jump(whole.data, offset);
	return flow == FLOW_JUMP && !is_inside(function, *target);
}

static int refuse(struct location *location, const char *obstacle, const char *advice)
{
	location->obstacle = obstacle;
	return fail("%s%s", obstacle, advice);
}

int find_returns(const struct code *code, const struct symbol *function, struct location *location)
{
	const struct symbol *other = find_recursion(code, function);
	struct numbers *returns = &location->returns;
	const char *name = demangle(function->name);

	if (other)
		return refuse(location,
			      format("%s is recursive%s", name,
				     other == function ?
					     "" :
					     format(" (through %s)", demangle(other->name))),
			      ", so trace would stop at its innermost return" INSTEAD);

	for (u64 at = function->address; is_inside(function, at); at += INSTRUCTION_SIZE) {
		u64 target = 0;

		if (classify(code, at, &target) == FLOW_RETURN)
			list_append(returns, at);
		if (!is_tail_call(code, function, at, &target))
			continue;
		other = code_symbol_at(code, target);
		return refuse(location,
			      format("%s makes a tail call to %s", name,
				     other ? demangle(other->name) : "another function"),
			      ", so it does not always return by itself" INSTEAD
			      ", or build it with -fno-optimize-sibling-calls");
	}
	if (!returns->count)
		return refuse(location, format("%s never returns", name),
			      "; use --start or --after");
	if (returns->at[0] == function->address)
		return refuse(location, format("%s is a single instruction", name), INSTEAD);
	return 0;
}
