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
	function->has_entry = function->is_start;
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
		function->has_entry = true;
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

/* The first and last of a run of addresses around @address. */
struct bounds {
	u64 address;
	u64 first;
	u64 last;
};

/* Keeps to one side of a place where something begins or ends. */
static void cut_at(struct bounds *bounds, u64 edge)
{
	if (edge <= bounds->address)
		bounds->first = max_t(u64, bounds->first, edge);
	else
		bounds->last = min_t(u64, bounds->last, edge - 1);
}

static void cut_at_symbols(struct bounds *bounds, const struct code *code, u64 bias)
{
	size_t low = 0, high = code->symbols.count;
	const struct symbol *symbols = code->symbols.at;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (symbols[middle].address <= bounds->address - bias)
			low = middle + 1;
		else
			high = middle;
	}
	if (low < code->symbols.count)
		cut_at(bounds, symbols[low].address + bias);
	if (low) {
		cut_at(bounds, symbols[low - 1].address + bias);
		cut_at(bounds, symbols[low - 1].address + symbols[low - 1].size + bias);
	}
}

static struct extent find_extent(struct functions *functions, const struct space *space,
				 u64 address)
{
	struct place place = space_place_of(space, address);
	struct bounds bounds = { address, 0, ~0ULL - 1 };
	u64 bias = address - place.address;

	for (const struct space *layer = space; layer; layer = layer->below) {
		list_for_each(mapping, &layer->mappings) {
			cut_at(&bounds, mapping->address);
			cut_at(&bounds, mapping->address + mapping->bytes.size);
		}
	}
	if (place.program)
		cut_at_symbols(&bounds, program_code(place.program), bias);
	return (struct extent){ bounds.first, bounds.last - bounds.first + 1, space,
				place.function ? named_function(functions, &place) :
						 unnamed_code(functions, place.program),
				bias };
}

struct site site_look_up(struct functions *functions, const struct space *space, u64 address)
{
	struct extent extent = find_extent(functions, space, address);

	return site_in(&extent, address);
}

void functions_turn_to(struct functions *functions, const struct space *space, u64 address)
{
	struct extent *extent = &functions->extents[(address >> 2 ^ address >> 16) % NR_EXTENTS];

	if (!extent_has(extent, space, address)) {
		*extent = find_extent(functions, space, address);
		extent->function->has_run = true;
	}
	functions->latest = *extent;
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
