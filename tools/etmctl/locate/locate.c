// SPDX-License-Identifier: GPL-2.0
/* A location is POINT or POINT-POINT, and then perhaps @FILE; a point is NUMBER or SYMBOL[+NUMBER]. */
#include "kernel.h"
#include "point.h"

#define CHOSEN "%s is one of several functions, chosen as the program starts"

static int check_not_chosen(const struct point *point)
{
	if (point->symbol && point->symbol->is_resolver)
		return fail(CHOSEN "; name that one, or a caller", point->symbol->name);
	return 0;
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
		*point = (struct point){
			.address = point->address - mapping->bias,
			.bias = mapping->bias,
			.symbol = NULL,
			.program = mapping->program,
		};
}

static int locate_function(struct scope *scope, struct point *entry, struct location *location)
{
	const struct code *code = &scope->kernel;
	enum instruction_set set;

	place_number(scope, entry);
	if (entry->program)
		code = program_code(entry->program);
	else if (is_in_kernel(scope, entry->address))
		load_kernel(scope);
	entry->symbol = entry->symbol ?: code_symbol_at(code, entry->address);
	if (!entry->symbol || entry->symbol->address != entry->address)
		return fail(
			"that is not the entry of a known function; name one, or use --start and --stop");

	if (entry->symbol->is_resolver) {
		location->obstacle = format(CHOSEN, entry->symbol->name);
		return scope->allows_obstacles ? 0 : check_not_chosen(entry);
	}
	if (!entry->program && load_kernel_text(scope))
		return FAILED;
	if (entry->program)
		set = entry->program->is_32_bit ? A32 : A64;
	else
		set = kernel_instruction_set(code);
	if (find_returns(code, entry->symbol, set, location) && !scope->allows_obstacles)
		return FAILED;
	list_for_each(address, &location->returns)
		*address += entry->bias;
	return 0;
}

/* A library may be named without its version. */
static bool is_called(const struct program *program, const char *name)
{
	const char *own = basename(program->path);

	return starts_with(own, name) && strchr(".", own[strlen(name)]);
}

/* NULL unless @text names a file, and not a function. */
static struct program *file_named(struct scope *scope, const char *text)
{
	struct program *program;

	if (strchr(text, '@') || (!strchr(text, '/') && !strstr(text, ".so")))
		return NULL;
	if (!strchr(text, '/'))
		scope_load_libraries(scope);
	list_for_each(library, &scope->libraries)
		if (is_called(*library, text))
			return *library;
	return program_open(text, &program) ? NULL : program;
}

static int locate_file(struct scope *scope, struct program *program, struct location *location)
{
	const struct mapping *mapping = mapping_of(scope, program);
	u64 bias = mapping ? mapping->bias : 0;

	*location = (struct location){ .low = ~0ULL };
	list_for_each(segment, &program->code.segments) {
		u64 start = segment->address + bias;

		location->low = min_t(u64, location->low, start);
		location->high = max_t(u64, location->high, start + segment->bytes.size - 1);
	}
	return require_address(scope, &(struct point){ .program = program });
}

static int check_aligned(const struct scope *scope, const struct point *point)
{
	unsigned int alignment = program_alignment(point->program ?: scope->program);
	u64 address = point->address + point->bias;

	if (is_32_bit_kernel(scope->kernel_start))
		alignment = THUMB_SIZE;
	if (address % alignment)
		return bad_usage("no instruction begins at 0x%llx; use a multiple of %u", address,
				 alignment);
	return 0;
}

int locate(const char *text, enum location_kind kind, struct scope *scope,
	   struct location *location)
{
	char *file = copy(text);
	char *end = strsep(&file, "@");
	char *start = strsep(&end, "-");
	struct program *whole = kind == LOCATE_SPAN ? file_named(scope, text) : NULL;
	size_t awaited = scope->awaited.count;
	struct point low, high;
	int ret;

	if (whole)
		return locate_file(scope, whole, location);
	if (end && kind != LOCATE_SPAN)
		return bad_usage("this takes one place, not LOW-HIGH");
	ret = find_point(scope, start, file, &low) ?: require_address(scope, &low);
	high = low;
	if (!ret && end)
		ret = find_point(scope, end, file, &high) ?: require_address(scope, &high);
	if (ret)
		return ret;

	*location = (struct location){
		.low = low.address + low.bias,
		.high = high.address + high.bias,
	};
	location->raw_kernel_address = (!low.symbol && is_in_kernel(scope, low.address)) ||
				       (!high.symbol && is_in_kernel(scope, high.address));
	if (low.is_kernels_by_default && scope->program)
		location->not_in = scope->program->path;
	if (kind == LOCATE_FUNCTION)
		return locate_function(scope, &low, location);
	if (check_not_chosen(&low) || check_not_chosen(&high))
		return FAILED;
	if (kind == LOCATE_POINT)
		return check_aligned(scope, &low);
	if (!end) {
		if (!low.symbol || low.symbol->address != low.address)
			return bad_usage("this takes a function's name, or LOW-HIGH");
		location->high = location->low + low.symbol->size - 1;
	}
	if (location->low > location->high && scope->awaited.count == awaited)
		return bad_usage("the lower address comes first");
	return 0;
}

int locate_place(const char *text, struct scope *scope, struct place *place)
{
	char *file = copy(text);
	char *name = strsep(&file, "@");
	struct point point;
	int ret = find_point(scope, name, file, &point) ?: check_aligned(scope, &point);

	if (ret || check_not_chosen(&point))
		return ret ?: FAILED;
	scope_tell_warnings(scope);
	place_number(scope, &point);
	if (point.program && point.program->is_32_bit)
		return fail(
			"%s is 32-bit code, in which the kernel cannot safely set a probe; use --stop-on crash, or a trigger",
			point.program->path);
	*place = (struct place){
		.program = point.program,
		.address = point.address,
		.function = point.symbol,
	};
	if (point.program ? program_offset_of(point.program, point.address) < 0 :
			    !is_in_kernel(scope, point.address))
		return fail("no code is known at 0x%llx; write SYMBOL+OFFSET@FILE", point.address);
	return 0;
}
