// SPDX-License-Identifier: GPL-2.0
/* A location is POINT or POINT-POINT, and then perhaps @FILE; a point is NUMBER or SYMBOL[+NUMBER]. */
#include <ctype.h>

#include "config/explain.h"
#include "locate.h"

struct point {
	/* As linked. It runs at @address + @bias. */
	u64 address;
	u64 bias;
	/* NULL for a number. */
	const struct symbol *symbol;
	/* NULL for a number, and in the kernel. */
	struct program *program;
};

/* Returns 1 if it is there, 0 if not, and fails if the name is of no use. */
static int find_in(const struct code *code, const char *name, const char *module,
		   struct point *point)
{
	list_for_each(symbol, &code->symbols) {
		if (!same(symbol->name, name) || (module && !same(symbol->module, module)))
			continue;
		if (symbol->is_resolver)
			return fail(
				"%s is one of several functions, chosen as the program starts; name that one, or a caller",
				name);
		if (point->symbol && point->address != symbol->address)
			return fail(
				"more than one function is called %s; give an address, such as 0x%llx or 0x%llx",
				name, point->address + point->bias, symbol->address + point->bias);
		point->address = symbol->address;
		point->symbol = symbol;
	}
	return point->symbol != NULL;
}

static const struct mapping *mapping_of(const struct scope *scope, const struct program *program)
{
	list_for_each(mapping, &scope->space.mappings)
		if (mapping->program == program || same_file(mapping->program->path, program->path))
			return mapping;
	return NULL;
}

static int find_in_program(const struct scope *scope, struct program *program, const char *name,
			   struct point *point)
{
	const struct mapping *mapping = mapping_of(scope, program);
	struct point found = { .bias = mapping ? mapping->bias : 0, .program = program };
	int ret = find_in(program_code(program), name, NULL, &found);

	if (ret > 0)
		*point = found;
	return ret;
}

static int no_symbol(const char *name, const char *where, const struct code *a,
		     const struct code *b)
{
	const struct code *searched[] = { a, b };
	const char *hint = "";

	for (size_t i = 0; i < ARRAY_SIZE(searched) && !*hint; i++) {
		struct strings names = {};

		if (!searched[i])
			continue;
		list_for_each(symbol, &searched[i]->symbols)
			list_append(&names, symbol->name);
		hint = suggest(name, &names, "");
	}
	return fail("there is no function '%s' in %s%s", name, where,
		    *hint ? hint : "; check the name, or write SYMBOL@FILE");
}

static int load_kernel(struct scope *scope)
{
	if (scope->elsewhere)
		return fail(
			"with --core there is no kernel to ask; write SYMBOL@FILE, or an address");
	return scope->kernel.symbols.count ? 0 : code_add_kernel_symbols(&scope->kernel);
}

static void load_libraries(struct scope *scope)
{
	struct strings paths = {};
	struct program *library;

	if (scope->libraries.count || !scope->program)
		return;
	if (scope->loader)
		paths = needed_libraries(scope->loader, scope->program->path);
	list_for_each(path, &paths) {
		if (program_open(*path, &library))
			continue;
		program_find_debug_file(library);
		list_append(&scope->libraries, library);
	}
	list_for_each(mapping, &scope->space.mappings)
		if (mapping->program != scope->program && mapping->program->path[0] == '/')
			list_append(&scope->libraries, mapping->program);
}

static int find_in_file(struct scope *scope, const char *name, const char *file,
			struct point *point)
{
	struct program *program;
	int found;

	if (program_open(file, &program))
		return FAILED;
	program_find_debug_file(program);
	found = find_in_program(scope, program, name, point);
	return found ? min_t(int, found, 0) : no_symbol(name, file, program_code(program), NULL);
}

static int find_in_module(struct scope *scope, const char *name, const char *file,
			  struct point *point)
{
	char *module = copy(file);
	int found;

	for (char *dash = module; (dash = strchr(dash, '-'));)
		*dash = '_';
	found = load_kernel(scope) ?: find_in(&scope->kernel, name, module, point);
	if (found)
		return min_t(int, found, 0);
	return no_symbol(name, format("%s, as a file or a loaded module", file), &scope->kernel,
			 NULL);
}

static int find_qualified(struct scope *scope, const char *name, const char *file,
			  struct point *point)
{
	if (scope->elsewhere || strchr(file, '/') || !access(file, F_OK))
		return find_in_file(scope, name, file, point);
	if (scope->program && same(basename(scope->program->path), file))
		return find_in_file(scope, name, scope->program->path, point);

	/* No module has a dot in its name. */
	if (strchr(file, '.'))
		load_libraries(scope);
	list_for_each(library, &scope->libraries)
		if (same(basename((*library)->path), file))
			return find_in_file(scope, name, (*library)->path, point);
	return find_in_module(scope, name, file, point);
}

static int find_bare(struct scope *scope, const char *name, struct point *point)
{
	const struct code *own = scope->program ? program_code(scope->program) : NULL;
	int found = own ? find_in_program(scope, scope->program, name, point) : 0;

	if (!found && !scope->kernel_only) {
		load_libraries(scope);
		list_for_each(library, &scope->libraries)
			found = found ?: find_in_program(scope, *library, name, point);
	}
	if (!found && load_kernel(scope))
		return own ? no_symbol(name, scope->program->path, own, NULL) : FAILED;
	found = found ?: find_in(&scope->kernel, name, NULL, point);
	if (found)
		return min_t(int, found, 0);
	return no_symbol(name,
			 own ? format("%s, its libraries or the kernel", scope->program->path) :
			       "the kernel",
			 own, &scope->kernel);
}

static int find_point(struct scope *scope, char *text, const char *file, struct point *point)
{
	const char *name = strsep(&text, "+");
	u64 offset = 0;
	int ret;

	*point = (struct point){};
	if (!*name)
		return bad_usage("write SYMBOL, SYMBOL+OFFSET, SYMBOL@FILE, 0xADDRESS or LOW-HIGH");
	if (text && parse_number(text, 0, ~0U, &offset))
		return BAD_USAGE;
	if (isdigit((u8)*name))
		ret = parse_number(name, 0, ~0ULL, &point->address);
	else
		ret = file ? find_qualified(scope, name, file, point) :
			     find_bare(scope, name, point);
	point->address += offset;
	return ret;
}

/* Makes sure that the point's bias is right, or will be once scope->awaited are loaded. */
static int require_address(struct scope *scope, const struct point *point)
{
	const struct program *program = point->program;

	if (!program || !program->is_relocatable || mapping_of(scope, program))
		return 0;
	if (scope->may_load_more) {
		list_append(&scope->awaited, program->path);
		return 0;
	}
	if (scope->program)
		return fail("the process has not loaded %s; name a file that it has",
			    program->path);
	return fail(
		"%s is position-independent, so it has no addresses until it runs; use 'etmctl record' with a command or --pid, or link it with -no-pie",
		program->path);
}

/* Finds the program that a bare address is in. */
static void place_number(const struct scope *scope, struct point *point)
{
	const struct mapping *mapping = space_mapping_at(&scope->space, point->address);

	if (!point->symbol && mapping)
		*point = (struct point){ point->address - mapping->bias, mapping->bias, NULL,
					 mapping->program };
}

static int locate_function(struct scope *scope, struct point *entry, struct location *location)
{
	const struct code *code = &scope->kernel;

	place_number(scope, entry);
	if (entry->program)
		code = program_code(entry->program);
	else if (is_kernel_address(entry->address))
		load_kernel(scope);
	entry->symbol = entry->symbol ?: code_symbol_at(code, entry->address);
	if (!entry->symbol || entry->symbol->address != entry->address)
		return fail(
			"that is not the entry of a known function; name one, or use --start and --stop");

	if (!entry->program && !code->segments.count && code_add_kernel_text(&scope->kernel))
		return FAILED;
	if (find_returns(code, entry->symbol, &location->returns))
		return FAILED;
	list_for_each(address, &location->returns)
		*address += entry->bias;
	return 0;
}

static int check_aligned(u64 address)
{
	if (address % INSTRUCTION_SIZE)
		return bad_usage("no instruction begins at 0x%llx; use a multiple of 4", address);
	return 0;
}

static int locate_one(struct setting *setting, struct scope *scope)
{
	enum option_kind kind = trace_options[setting->id].kind;
	struct location *location = &setting->location;
	char *file = copy(setting->text);
	char *end = strsep(&file, "@");
	char *start = strsep(&end, "-");
	size_t awaited = scope->awaited.count;
	struct point low, high;
	int ret;

	if (end && kind != TAKES_SPAN)
		return bad_usage("this takes one place, not LOW-HIGH");
	ret = find_point(scope, start, file, &low) ?: require_address(scope, &low);
	high = low;
	if (!ret && end)
		ret = find_point(scope, end, file, &high) ?: require_address(scope, &high);
	if (ret)
		return ret;

	*location = (struct location){ low.address + low.bias, high.address + high.bias };
	location->raw_kernel_address = (!low.symbol && is_kernel_address(low.address)) ||
				       (!high.symbol && is_kernel_address(high.address));
	if (kind == TAKES_FUNCTION)
		return locate_function(scope, &low, location);
	if (kind == TAKES_POINT)
		return check_aligned(location->low);
	if (!end) {
		if (!low.symbol || low.symbol->address != low.address)
			return bad_usage("this takes a function's name, or LOW-HIGH");
		location->high = location->low + low.symbol->size - 1;
	}
	if (location->low > location->high && scope->awaited.count == awaited)
		return bad_usage("the lower address comes first");
	return 0;
}

int locate(struct request *request, struct scope *scope)
{
	scope->kernel_only = request_find(request, OPT_KERNEL) && !request_find(request, OPT_USER);
	list_for_each(setting, request) {
		int ret = 0;

		if (trace_options[setting->id].kind >= TAKES_POINT)
			ret = locate_one(setting, scope);
		if (ret)
			return fail_in(ret, setting_words(setting));
	}
	return 0;
}

int locate_place(const char *text, struct scope *scope, struct place *place)
{
	char *file = copy(text);
	char *name = strsep(&file, "@");
	struct point point;
	int ret = find_point(scope, name, file, &point) ?: check_aligned(point.address);

	if (ret)
		return ret;
	place_number(scope, &point);
	*place = (struct place){ point.program, point.address, point.symbol };
	if (point.program ? program_offset_of(point.program, point.address) < 0 :
			    !is_kernel_address(point.address))
		return fail("no code is known at 0x%llx; write SYMBOL+OFFSET@FILE", point.address);
	return 0;
}
