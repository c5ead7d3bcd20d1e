// SPDX-License-Identifier: GPL-2.0
/* A location is POINT or POINT-POINT, and then perhaps @FILE; a point is NUMBER or SYMBOL[+NUMBER]. */
#include <ctype.h>
#include <sys/stat.h>

#include "config/explain.h"
#include "locate.h"

struct point {
	u64 address;
	/* NULL for a number. */
	const struct symbol *symbol;
	const struct code *code;
};

static bool same_file(const char *a, const char *b)
{
	struct stat first, second;

	return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
	       first.st_ino == second.st_ino;
}

static bool in_module(const struct symbol *symbol, const char *module)
{
	return !module || same(symbol->module, module);
}

/* Returns 1 if it is there, 0 if not, and fails if the name is ambiguous. */
static int find_in(const struct code *code, const char *name, const char *module,
		   struct point *point)
{
	list_for_each(symbol, &code->symbols) {
		if (!same(symbol->name, name) || !in_module(symbol, module))
			continue;
		if (point->symbol && point->address != symbol->address)
			return fail(
				"more than one function is called %s; give an address, such as 0x%llx or 0x%llx",
				name, point->address, symbol->address);
		*point = (struct point){ symbol->address, symbol, code };
	}
	return point->symbol != NULL;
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

static int find_in_file(struct scope *scope, const char *name, const char *file,
			struct point *point)
{
	const struct code *code = scope->program;
	int found;

	if (!code || !same_file(file, scope->program_path)) {
		struct code *loaded = alloc(sizeof(*loaded));

		if (code_add_elf(loaded, file, NULL))
			return FAILED;
		code_index(loaded);
		code = loaded;
	}
	found = find_in(code, name, NULL, point);
	return found ? min_t(int, found, 0) : no_symbol(name, file, code, NULL);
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

static int find_symbol(struct scope *scope, const char *name, const char *file, struct point *point)
{
	int found = 0;

	if (file && (scope->elsewhere || strchr(file, '/') || !access(file, F_OK)))
		return find_in_file(scope, name, file, point);
	if (file)
		return find_in_module(scope, name, file, point);

	if (scope->program)
		found = find_in(scope->program, name, NULL, point);
	if (!found && load_kernel(scope))
		return scope->program ? no_symbol(name, scope->program_path, scope->program, NULL) :
					FAILED;
	found = found ?: find_in(&scope->kernel, name, NULL, point);
	if (found)
		return min_t(int, found, 0);
	return no_symbol(name,
			 scope->program ? format("%s or the kernel", scope->program_path) :
					  "the kernel",
			 scope->program, &scope->kernel);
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
	ret = isdigit((u8)*name) ? parse_number(name, 0, ~0ULL, &point->address) :
				   find_symbol(scope, name, file, point);
	point->address += offset;
	return ret;
}

static int locate_function(struct scope *scope, struct point *entry, struct location *location)
{
	if (!entry->symbol && is_kernel_address(entry->address) && !load_kernel(scope))
		entry->code = &scope->kernel;
	if (!entry->code)
		entry->code = scope->program;
	if (!entry->symbol && entry->code)
		entry->symbol = code_symbol_at(entry->code, entry->address);
	if (!entry->symbol || entry->symbol->address != entry->address)
		return fail(
			"that is not the entry of a known function; name one, or use --start and --stop");

	if (entry->code == &scope->kernel && !scope->kernel.segments.count &&
	    code_add_kernel_text(&scope->kernel))
		return FAILED;
	return find_returns(entry->code, entry->symbol, &location->returns);
}

static int locate_one(struct setting *setting, struct scope *scope)
{
	enum option_kind kind = trace_options[setting->id].kind;
	struct location *location = &setting->location;
	char *file = copy(setting->text);
	char *end = strsep(&file, "@");
	char *start = strsep(&end, "-");
	struct point low, high;
	int ret;

	if (end && kind != TAKES_SPAN)
		return bad_usage("this takes one place, not LOW-HIGH");
	ret = find_point(scope, start, file, &low);
	high = low;
	if (!ret && end)
		ret = find_point(scope, end, file, &high);
	if (ret)
		return ret;

	*location = (struct location){ .low = low.address, .high = high.address };
	location->raw_kernel_address = (!low.symbol && is_kernel_address(low.address)) ||
				       (!high.symbol && is_kernel_address(high.address));
	if (kind == TAKES_FUNCTION)
		return locate_function(scope, &low, location);
	if (kind == TAKES_POINT && low.address % INSTRUCTION_SIZE)
		return bad_usage("no instruction begins at 0x%llx; use a multiple of 4",
				 low.address);
	if (kind == TAKES_SPAN && !end) {
		if (!low.symbol || low.symbol->address != low.address)
			return bad_usage("this takes a function's name, or LOW-HIGH");
		location->high = low.address + low.symbol->size - 1;
	}
	return location->low > location->high ? bad_usage("the lower address comes first") : 0;
}

int locate(struct request *request, struct scope *scope)
{
	list_for_each(setting, request) {
		int ret = 0;

		if (trace_options[setting->id].kind >= TAKES_POINT)
			ret = locate_one(setting, scope);
		if (ret)
			return fail_in(ret, setting_words(setting));
	}
	return 0;
}
