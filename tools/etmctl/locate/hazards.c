// SPDX-License-Identifier: GPL-2.0
/* Tells, from what a program links, whether it may have threads or leave calls without returning. */
#include "code/aarch32.h"
#include "locate.h"

static const char *const thread_starters[] = {
	"pthread_create", "thrd_create", "clone", "runtime.clone", "runtime.clone.abi0", NULL,
};

#define LONG_JUMPERS \
	"longjmp", "_longjmp", "siglongjmp", "__longjmp_chk", "swapcontext", "setcontext"

static const char *const long_jumpers[] = { LONG_JUMPERS, NULL };
static const char *const leavers[] = { LONG_JUMPERS, "__cxa_throw", "_Unwind_RaiseException",
				       NULL };
static const char *const catchers[] = { "__cxa_begin_catch", NULL };
static const char *const go_runtime[] = { "runtime.goexit", "runtime.goexit.abi0", NULL };

static bool is_one_of(const struct symbol *symbol, const char *const *names)
{
	for (; *names; names++)
		if (starts_with(symbol->name, *names) && strchr("@", symbol->name[strlen(*names)]))
			return true;
	return false;
}

/* The C library uses these for itself, and every static program has that code. */
static bool is_internal(const struct symbol *symbol)
{
	return !symbol || (symbol->name[0] == '_' && !strchr("ZR", symbol->name[1]));
}

static bool branches_to(const struct code *code, const struct numbers *targets)
{
	list_for_each(segment, &code->segments) {
		struct bytes rest = segment->bytes;

		while (rest.size >= INSTRUCTION_SIZE) {
			struct instruction last;
			size_t size = a64_scan(rest, false, &last) * INSTRUCTION_SIZE;
			u64 at = segment->address + (rest.data - segment->bytes.data) + size -
				 INSTRUCTION_SIZE;

			if (last.waypoint == DIRECT && numbers_have(targets, at + last.jump) &&
			    !is_internal(code_symbol_at(code, at)))
				return true;
			rest = (struct bytes){ .data = rest.data + size, .size = rest.size - size };
		}
	}
	return false;
}

/* Code and constants are mixed, so this tries every place, and may find a branch too many. */
static bool may_branch_to(const struct code *code, const struct numbers *targets)
{
	list_for_each(segment, &code->segments) {
		for (u64 at = 0; at + INSTRUCTION_SIZE <= segment->bytes.size; at += THUMB_SIZE) {
			struct bytes word = { .data = segment->bytes.data + at,
					      .size = INSTRUCTION_SIZE };
			u64 address = segment->address + at;

			for (enum instruction_set set = address % INSTRUCTION_SIZE ? T32 : A32;
			     set <= T32; set++)
				if (aarch32_classify(word, set).waypoint == DIRECT &&
				    numbers_have(targets, aarch32_target(word, set, address)) &&
				    !is_internal(code_symbol_at(code, address)))
					return true;
		}
	}
	return false;
}

static bool uses(struct program *program, const char *const *names, bool may_have_own)
{
	const struct code *code = program_code(program);
	struct numbers own = {};

	list_for_each(symbol, &code->symbols) {
		if (!is_one_of(symbol, names))
			continue;
		if (symbol->is_stub)
			return true;
		list_append(&own, symbol->address);
	}
	return may_have_own && own.count &&
	       (program->is_32_bit ? may_branch_to : branches_to)(code, &own);
}

static bool is_c_library(const struct program *library)
{
	const char *name = basename(library->path);

	return starts_with(name, "libc.so") || starts_with(name, "ld-");
}

static bool any_uses(struct scope *scope, const char *const *names)
{
	if (!scope->program)
		return false;
	if (uses(scope->program, names, true))
		return true;
	scope_load_libraries(scope);
	list_for_each(library, &scope->libraries)
		if (!is_c_library(*library) && uses(*library, names, false))
			return true;
	return false;
}

bool may_start_threads(struct scope *scope)
{
	return any_uses(scope, thread_starters);
}

bool may_jump_out_of_calls(struct scope *scope)
{
	return any_uses(scope, leavers);
}

static bool is_in_scope(struct scope *scope, const struct program *program)
{
	if (!scope->program)
		return false;
	scope_load_libraries(scope);
	list_for_each(library, &scope->libraries)
		if (same_file((*library)->path, program->path))
			return true;
	return same_file(scope->program->path, program->path);
}

bool may_long_jump(struct scope *scope, struct program *program)
{
	return is_in_scope(scope, program) ? any_uses(scope, long_jumpers) :
					     uses(program, long_jumpers, true);
}

static bool find_catch_in(struct program *program, bool may_be_stub, struct place *place)
{
	list_for_each(symbol, &program_code(program)->symbols) {
		if (is_one_of(symbol, catchers) && (may_be_stub || !symbol->is_stub)) {
			*place = (struct place){ .program = program, .address = symbol->address };
			return true;
		}
	}
	return false;
}

bool find_catch(struct scope *scope, struct program *program, struct place *place)
{
	if (is_in_scope(scope, program)) {
		list_for_each(library, &scope->libraries)
			if (find_catch_in(*library, false, place))
				return true;
		program = scope->program;
	}
	return find_catch_in(program, true, place);
}

bool is_go(struct program *program)
{
	list_for_each(symbol, &program_code(program)->symbols)
		if (is_one_of(symbol, go_runtime))
			return true;
	return false;
}
