// SPDX-License-Identifier: GPL-2.0
/*
 * Finds where to put the probes that end a function's calls. A return probe would be simpler, but
 * it replaces the return address, which kills a program that throws an exception through the call.
 */
#include "code/a64.h"
#include "code/demangle.h"
#include "body.h"
#include "kernel.h"
#include "point.h"

struct search {
	const struct code *code;
	struct program *program;
	/* The function, and those that it may jump to for good. */
	LIST(const struct symbol *) functions;
	struct exits *exits;
	bool is_cut_short;
};

static int add_exit(struct search *search, const struct symbol *function, u64 address)
{
	if (a64_authenticates(code_at(search->code, address).data))
		return fail(
			"%s leaves by a branch with pointer authentication, which the kernel cannot probe; build it for Armv8.2 or earlier",
			demangle(function->name));
	list_append(&search->exits->places,
		    (struct place){ .program = search->program, .address = address });
	return 0;
}

static void add_function(struct search *search, const struct symbol *function)
{
	list_for_each(known, &search->functions)
		if (*known == function)
			return;
	list_append(&search->functions, function);
}

static int add_exits_of(struct search *search, const struct symbol *function)
{
	struct body body = read_a64_body(search->code, function);
	int ret = 0;

	if (body.jumps_to_entry && function == search->functions.at[0])
		return fail(
			"it loops back to its first instruction, which would count as a new call; name its caller");
	list_for_each(address, &body.returns)
		ret = ret ?: add_exit(search, function, *address);
	list_for_each(call, &body.tail_calls) {
		const struct symbol *target = code_symbol_at(search->code, call->target);

		if (call->target && target && !target->is_stub) {
			add_function(search, target);
		} else {
			search->is_cut_short = true;
			ret = ret ?: add_exit(search, function, call->address);
		}
	}
	return ret;
}

int find_exits(struct scope *scope, const struct place *entry, struct exits *exits)
{
	struct search search = { .program = entry->program, .exits = exits };
	const struct symbol *function;
	struct place catch;

	if (is_32_bit_kernel(scope->kernel_start))
		return fail("a 32-bit kernel cannot time calls; use 'decode --format latency'");
	if (!entry->program && load_kernel_text(scope))
		return FAILED;
	search.code = entry->program ? program_code(entry->program) : &scope->kernel;
	function = code_symbol_at(search.code, entry->address);
	if (!function || function->address != entry->address ||
	    code_at(search.code, entry->address).size < function->size)
		return fail("that is not the entry of a function whose code is known; name one");
	if (entry->program && is_go(entry->program))
		return fail("Go moves calls between threads, so the kernel cannot time them");

	add_function(&search, function);
	for (size_t i = 0; i < search.functions.count; i++)
		if (add_exits_of(&search, search.functions.at[i]))
			return FAILED;
	if (exits->places.count && exits->places.at[0].address == entry->address)
		return fail("it leaves at its first instruction; name its caller or its callee");
	if (search.is_cut_short)
		list_append(
			&exits->warnings,
			"it may end with a jump to a library or through a pointer, and what follows that is not timed");
	if (!entry->program)
		return 0;

	/* There the stack pointer shows which calls an exception has left. */
	if (find_catch(scope, entry->program, &catch))
		list_append(&exits->places, catch);
	if (may_long_jump(scope, entry->program))
		list_append(
			&exits->warnings,
			"the program uses longjmp() or switches stacks, and a call that is left so may count as one that never returns");
	return 0;
}
