// SPDX-License-Identifier: GPL-2.0
/* Finds a name in the program, its libraries or the kernel. */
#include <ctype.h>
#include <sys/stat.h>

#include "code/demangle.h"
#include "kernel.h"
#include "point.h"

#define MAX_LISTED 8

struct candidates {
	const struct symbol **at;
	size_t count;
};

/* One for each address. */
static struct candidates symbols_named(const struct code *code, const char *name,
				       const char *module,
				       bool (*matches)(const char *text, const char *linkage_name))
{
	struct candidates found = {};

	list_for_each(symbol, &code->symbols) {
		if ((module && !same(symbol->module, module)) || !matches(name, symbol->name))
			continue;
		if (found.count && found.at[found.count - 1]->address == symbol->address)
			found.count--;
		list_append(&found, symbol);
	}
	return found;
}

static int fail_for_overloads(const char *name, const struct candidates *found)
{
	struct strings names = {};

	for (size_t i = 0; i < min_t(size_t, found->count, MAX_LISTED); i++)
		list_append(&names, format("%s, which is %s", demangle(found->at[i]->name),
					   found->at[i]->name));
	if (found->count > MAX_LISTED)
		list_append(&names, format("one of %zu more", found->count - MAX_LISTED));
	return fail("more than one function is called %s; write either name of %s", name,
		    join(&names, "; ", "; or "));
}

/* Returns 1 if it is there, 0 if not, and fails if the name is of no use. */
static int find_in(const struct code *code, const char *name, const char *module,
		   struct point *point)
{
	struct candidates found = symbols_named(code, name, module, same);

	if (!found.count)
		found = symbols_named(code, name, module, is_name_of);
	if (!found.count)
		return 0;
	if (found.count > 1 && !same(found.at[0]->name, found.at[1]->name))
		return fail_for_overloads(name, &found);
	if (found.count > 1)
		return fail(
			"more than one function is called %s; give an address, such as 0x%llx or 0x%llx",
			name, found.at[0]->address + point->bias,
			found.at[1]->address + point->bias);
	point->address = found.at[0]->address;
	point->symbol = found.at[0];
	return 1;
}

const struct mapping *mapping_of(const struct scope *scope, const struct program *program)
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

int load_kernel(struct scope *scope)
{
	if (scope->elsewhere)
		return fail(
			"with --core there is no kernel to ask; write SYMBOL@FILE, or an address");
	return scope->kernel.symbols.count ? 0 : code_add_kernel_symbols(&scope->kernel);
}

int load_kernel_text(struct scope *scope)
{
	if (load_kernel(scope))
		return FAILED;
	return scope->kernel.segments.count ? 0 : code_add_kernel_text(&scope->kernel);
}

void scope_load_libraries(struct scope *scope)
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

bool is_file_name(const char *text)
{
	struct stat status;

	return strchr(text, '/') || (!stat(text, &status) && !S_ISDIR(status.st_mode));
}

static int find_qualified(struct scope *scope, const char *name, const char *file,
			  struct point *point)
{
	if (scope->elsewhere || is_file_name(file))
		return find_in_file(scope, name, file, point);
	if (scope->program && same(basename(scope->program->path), file))
		return find_in_file(scope, name, scope->program->path, point);

	/* No module has a dot in its name. */
	if (strchr(file, '.'))
		scope_load_libraries(scope);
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
		scope_load_libraries(scope);
		list_for_each(library, &scope->libraries)
			found = found ?: find_in_program(scope, *library, name, point);
	}
	if (!found && load_kernel(scope))
		return own ? no_symbol(name, scope->program->path, own, NULL) : FAILED;
	point->is_kernels_by_default = !found;
	found = found ?: find_in(&scope->kernel, name, NULL, point);
	if (found)
		return min_t(int, found, 0);
	return no_symbol(name,
			 own ? format("%s, its libraries or the kernel", scope->program->path) :
			       "the kernel",
			 own, &scope->kernel);
}

/* A slip in a name, or a function that was inlined, can match one of the kernel's many. */
static void warn_of_kernel_name(struct scope *scope, const char *name, const struct symbol *symbol)
{
	if (scope->kernel_only || !(scope->program || scope->user_only))
		return;
	list_append(&scope->warnings,
		    format("taking %s from the kernel, as %s; write %s@%s to mean that, or %s@FILE",
			   name,
			   scope->program ?
				   format("%s and its libraries have none", scope->program->path) :
				   "no program is named",
			   name, symbol->module, name));
}

/* Locations may be resolved again, once a library is loaded or for another CPU. */
void scope_tell_warnings(struct scope *scope)
{
	for (; scope->warnings_told < scope->warnings.count; scope->warnings_told++) {
		const char *warning = scope->warnings.at[scope->warnings_told];
		size_t first = 0;

		while (!same(scope->warnings.at[first], warning))
			first++;
		if (first == scope->warnings_told)
			note("%s", warning);
	}
}

int find_point(struct scope *scope, char *text, const char *file, struct point *point)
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
	if (!ret && point->symbol && point->is_kernels_by_default)
		warn_of_kernel_name(scope, name, point->symbol);
	point->address += offset;
	return ret;
}
