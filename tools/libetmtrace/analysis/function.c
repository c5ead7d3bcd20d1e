// SPDX-License-Identifier: GPL-2.0
/* Finds the function at an address, and how far on either side that holds. */
#include "code/a64.h"
#include "function.h"

/* The key of a program's unnamed code: no function begins at an odd address. */
#define UNNAMED (~0ULL)
/* In bytes. Those that switch stacks are short, and written by hand. */
#define MAX_SWITCH_SIZE 512
/* How far to look, on each side, for the end of an inlined function's code. */
#define INLINED_REACH 256

const char *shown_name(const struct functions *functions, const char *linkage_name)
{
	const struct view *view = &functions->view;

	return escape(view->demangle ? view->demangle(linkage_name) : linkage_name, "");
}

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

static struct table_entry *entry_for(struct functions *functions, const struct program *program,
				     u64 key)
{
	return table_get(&functions->known, program ?: (void *)functions, key);
}

static struct function *add_function(struct functions *functions, const char *name,
				     struct program *program, u64 address)
{
	struct function *function = function_named(name);

	function->program = program;
	function->address = address;
	function->is_start = address && address == program_start(program);
	function->has_entry = function->is_start;
	list_append(&functions->all, function);
	return function;
}

static const char *name_by_address(const struct program *program, u64 address)
{
	return program->file.size ? format("%s+0x%llx", program_name(program), address) :
				    format("0x%llx", address);
}

static const char *name_of(const struct functions *functions, const struct program *program,
			   const struct symbol *symbol)
{
	if (symbol->is_binder)
		return "[lazy binding]";
	if (symbol->is_resolver)
		return format("%s (resolver)", shown_name(functions, symbol->name));
	if (*symbol->name)
		return shown_name(functions, symbol->name);
	return symbol->is_stub ? format("%s@plt", program_name(program)) :
				 name_by_address(program, symbol->address);
}

static u32 find_stack_switch(const struct program *program, const struct symbol *symbol)
{
	struct bytes code = code_at(&program->code, symbol->address);

	if (symbol->size > min_t(u64, code.size, MAX_SWITCH_SIZE) ||
	    is_kernel_address(symbol->address) || program->is_32_bit)
		return 0;
	return a64_find_stack_switch((struct bytes){ .data = code.data, .size = symbol->size });
}

/* @bounds is the place's symbol, or else one of its program's unnamed functions. */
static struct function *bounded_function(struct functions *functions, const struct place *place,
					 const struct symbol *bounds)
{
	/* A section of stubs begins where the first thing in it does. */
	bool is_section = bounds->is_stub && !place->function;
	struct table_entry *entry = entry_for(functions, place->program,
					      bounds->address | is_section);
	struct function *function = entry->item;

	if (function)
		return function;
	function = add_function(functions, name_of(functions, place->program, bounds),
				place->program, bounds->address);
	function->linkage_name = bounds->name;
	function->symbol = place->function;
	function->has_entry = !is_section;
	function->size = is_section ? 0 : bounds->size;
	function->stack_switch = find_stack_switch(place->program, bounds);
	function->is_setjmp = strstr(bounds->name, "setjmp");
	function->is_probe_slot = same(bounds->name, "kprobe_insn_page");
	function->is_stub = bounds->is_stub;
	function->is_binder = bounds->is_binder;
	function->is_start |= same(bounds->name, "_start");
	entry->item = function;
	return function;
}

static struct function *unnamed_code(struct functions *functions, struct program *program)
{
	struct table_entry *entry = entry_for(functions, program, UNNAMED);

	if (!entry->item) {
		const char *name = program ? program_name(program) : "[no code]";

		entry->item = add_function(functions, *name == '[' ? name : format("[%s]", name),
					   program, program_start(program));
		((struct function *)entry->item)->is_missing = !program;
	}
	return entry->item;
}

static struct function *function_at(struct functions *functions, const struct place *place)
{
	const struct symbol *bounds = place_bounds(place);

	return bounds ? bounded_function(functions, place, bounds) :
			unnamed_code(functions, place->program);
}

/* FNV-1a. Each compilation unit has its own copy of a name. */
static u64 hash_of(const char *text)
{
	u64 hash = 0xcbf29ce484222325;

	while (*text)
		hash = (hash ^ (u8)*text++) * 0x100000001b3;
	return hash;
}

struct function *function_of_inlined(struct functions *functions, struct program *program,
				     const struct inlined *inlined)
{
	const char *name = inlined->linkage_name;
	struct function *function = table_get(&functions->inlined, inlined, 0)->item;
	struct table_entry *by_name;

	if (function)
		return function;
	by_name = table_get(&functions->inlined, program, hash_of(name));
	function = by_name->item ?:
				   add_function(functions,
						format("%s (inlined)", shown_name(functions, name)),
						program, 0);
	function->is_inlined = true;
	function->linkage_name = name;
	by_name->item = function;
	table_get(&functions->inlined, inlined, 0)->item = function;
	return function;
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
	size_t low = code_symbols_up_to(code, bounds->address - bias);
	const struct symbol *symbols = code->symbols.at;

	if (low < code->symbols.count)
		cut_at(bounds, symbols[low].address + bias);
	if (low) {
		cut_at(bounds, symbols[low - 1].address + bias);
		cut_at(bounds, symbols[low - 1].address + symbols[low - 1].size + bias);
	}
}

static const struct inlined *cut_at_inlines(struct bounds *bounds, const struct place *place)
{
	const struct inlined *inlined = inlined_at(place->program, place->address);
	u64 step = program_alignment(place->program), before = 0, after = step;

	while (before < INLINED_REACH &&
	       inlined_at(place->program, place->address - before - step) == inlined)
		before += step;
	while (after < INLINED_REACH &&
	       inlined_at(place->program, place->address + after) == inlined)
		after += step;
	cut_at(bounds, bounds->address - before);
	cut_at(bounds, bounds->address + after);
	return inlined;
}

static struct extent find_extent(struct functions *functions, const struct space *space,
				 u64 address)
{
	struct place place = space_place_of(space, address);
	struct bounds bounds = { .address = address, .first = 0, .last = ~0ULL - 1 };
	struct function *function = function_at(functions, &place);
	const struct inlined *inlined = NULL;
	u64 bias = address - place.address;

	for (const struct space *layer = space; layer; layer = layer->below) {
		list_for_each(mapping, &layer->mappings) {
			cut_at(&bounds, mapping->address);
			cut_at(&bounds, mapping->address + mapping->bytes.size);
		}
	}
	if (place.program) {
		cut_at_symbols(&bounds, program_code(place.program), bias);
		cut_at_symbols(&bounds, &place.program->unnamed, bias);
	}
	if (functions->view.shows_inlines && function->size)
		inlined = cut_at_inlines(&bounds, &place);
	return (struct extent){
		.start = bounds.first,
		.size = bounds.last - bounds.first + 1,
		.space = space,
		.function = function,
		.inlined = inlined,
		.self = inlined ? function_of_inlined(functions, place.program, inlined) : function,
		.bias = bias,
	};
}

struct site site_look_up(struct functions *functions, const struct space *space, u64 address)
{
	struct extent extent = find_extent(functions, space, address);

	return site_in(&extent, address);
}

void extent_find(struct functions *functions, const struct space *space, u64 address,
		 struct extent *extent)
{
	*extent = find_extent(functions, space, address);
	extent->function->has_run = true;
}

struct function *function_called_at(struct functions *functions, const struct site *site)
{
	struct program *program = site->function->program;
	u64 address = site->address - site->bias;
	struct table_entry *entry;

	if (site->function->size || site->function->is_stub || !program)
		return site->function;

	entry = entry_for(functions, program, address);
	if (!entry->item)
		entry->item = add_function(functions, name_by_address(program, address), program,
					   address);
	return entry->item;
}

const char *place_text(const struct functions *functions, const struct place *place)
{
	const struct symbol *bounds = place_bounds(place);

	if (bounds && *bounds->name)
		return format("%s+0x%llx", shown_name(functions, bounds->name),
			      place->address - bounds->address);
	if (place->program && place->program->file.size)
		return format("%s+0x%llx", program_name(place->program), place->address);
	return "?";
}
