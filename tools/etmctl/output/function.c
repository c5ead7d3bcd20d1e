// SPDX-License-Identifier: GPL-2.0
#include <elf.h>

#include "function.h"

/* The key of a program's unnamed code: no function begins at an odd address. */
#define UNNAMED (~0ULL)

const char *program_name(const struct program *program)
{
	return escape(basename(program->path), "");
}

struct function *function_named(const char *name)
{
	struct function *function = alloc(sizeof(*function));

	function->name = name;
	return function;
}

/* Or 0, as for most libraries. */
static u64 start_of(const struct program *program)
{
	Elf64_Ehdr header = {};

	if (program && program->file.size >= sizeof(header))
		memcpy(&header, program->file.data, sizeof(header));
	return header.e_entry;
}

static struct entry *entry_for(struct functions *functions, const struct program *program, u64 key)
{
	return table_entry(&functions->known, program ?: (void *)functions, key);
}

static struct function *add_function(struct functions *functions, const char *name,
				     struct program *program, u64 address)
{
	struct function *function = function_named(name);

	function->program = program;
	function->address = address;
	function->is_start = address && address == start_of(program);
	list_append(&functions->all, function);
	return function;
}

static struct function *named_function(struct functions *functions, const struct place *place)
{
	const struct symbol *symbol = place->function;
	struct entry *entry = entry_for(functions, place->program, symbol->address);
	struct function *function = entry->item;

	if (!function) {
		function = add_function(functions, escape(symbol->name, ""), place->program,
					symbol->address);
		function->symbol = symbol;
		function->size = symbol->size;
		function->is_setjmp = strstr(symbol->name, "setjmp");
		function->is_stub = strstr(symbol->name, "@plt");
		function->is_start |= same(symbol->name, "_start");
		entry->item = function;
	}
	return function;
}

static struct function *unnamed_code(struct functions *functions, struct program *program)
{
	struct entry *entry = entry_for(functions, program, UNNAMED);

	if (!entry->item) {
		const char *name = program ? program_name(program) : "[no code]";

		entry->item = add_function(functions, *name == '[' ? name : format("[%s]", name),
					   program, start_of(program));
	}
	return entry->item;
}

struct site site_look_up(struct functions *functions, const struct space *space, u64 address)
{
	struct place place = space_place_of(space, address);
	struct function *function = place.function ? named_function(functions, &place) :
						     unnamed_code(functions, place.program);

	return (struct site){ address, space, function, address - place.address,
			      place.address == function->address &&
				      (function->symbol || function->is_start) };
}

struct function *function_called_at(struct functions *functions, const struct site *site)
{
	struct program *program = site->function->program;
	u64 address = site->address - site->bias;
	struct entry *entry;

	if (site->function->symbol || !program)
		return site->function;

	entry = entry_for(functions, program, address);
	if (!entry->item)
		entry->item =
			add_function(functions,
				     program->file.size ?
					     format("%s+0x%llx", program_name(program), address) :
					     format("0x%llx", address),
				     program, address);
	return entry->item;
}
