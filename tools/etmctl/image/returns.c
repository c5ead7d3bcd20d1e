// SPDX-License-Identifier: GPL-2.0
/* Reads a function's A64 code to find where its calls end. */
#include "locate.h"

/* How many calls deep to look for a way back to the function. */
#define RECURSION_DEPTH 3

#define INSTEAD "; use --range for its own code, or --start and --stop in its caller"

enum flow { GOES_ON, CALLS, JUMPS, JUMPS_AWAY, RETURNS };

static u64 branch_target(u64 address, u32 insn, unsigned int low, unsigned int width)
{
	u64 sign = BIT(width - 1), words = (insn >> low) & (BIT(width) - 1);

	return address + ((words ^ sign) - sign) * INSTRUCTION_SIZE;
}

static u32 word_at(const struct code *code, u64 address)
{
	struct bytes bytes = code_at(code, address);
	u32 word = 0;

	if (bytes.size >= sizeof(word))
		memcpy(&word, bytes.data, sizeof(word));
	return word;
}

static enum flow classify(const struct code *code, u64 address, u64 *target)
{
	u32 insn = word_at(code, address);

	/* ftrace keeps a pointer before each kernel function; its top half is no instruction. */
	if (address % sizeof(u64) == 0 && word_at(code, address + sizeof(insn)) >> 16 == 0xffff)
		return GOES_ON;
	if ((insn & 0xfffff000) == 0xd65f0000) /* RET, RETAA, RETAB */
		return RETURNS;
	/* BR x16 or x17. Compilers keep those for tail calls, and others for jump tables. */
	if ((insn & 0xfeff0000) == 0xd61f0000 && ((insn >> 5) & 0x1e) == 16)
		return JUMPS_AWAY;

	if ((insn & 0x7c000000) == 0x14000000) { /* B, BL */
		*target = branch_target(address, insn, 0, 26);
		return insn >> 31 ? CALLS : JUMPS;
	}
	if ((insn & 0x7e000000) == 0x36000000) /* TBZ, TBNZ */
		*target = branch_target(address, insn, 5, 14);
	else if ((insn & 0x7e000000) == 0x34000000 || insn >> 24 == 0x54) /* CBZ, CBNZ, B.cond */
		*target = branch_target(address, insn, 5, 19);
	else
		return GOES_ON;
	return JUMPS;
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

		if ((flow == CALLS || (flow == JUMPS && !is_inside(function, target))) &&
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

int find_returns(const struct code *code, const struct symbol *function, struct numbers *returns)
{
	const struct symbol *other = find_recursion(code, function);
	const char *name = function->name;

	if (other)
		return fail(
			"%s is recursive%s, so trace would stop at its innermost return" INSTEAD,
			name, other == function ? "" : format(" (through %s)", other->name));

	for (u64 at = function->address; is_inside(function, at); at += INSTRUCTION_SIZE) {
		u64 target = 0;
		enum flow flow = classify(code, at, &target);

		if (flow == RETURNS)
			list_append(returns, at);
		if (flow == JUMPS_AWAY || (flow == JUMPS && !is_inside(function, target))) {
			other = code_symbol_at(code, target);
			return fail(
				"%s makes a tail call to %s, so it does not always return by itself" INSTEAD
				", or build it with -fno-optimize-sibling-calls",
				name, other ? other->name : "another function");
		}
	}
	if (!returns->count)
		return fail("%s never returns; use --start or --after", name);
	if (returns->at[0] == function->address)
		return fail("%s is a single instruction" INSTEAD, name);
	return 0;
}
