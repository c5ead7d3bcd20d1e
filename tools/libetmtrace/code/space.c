// SPDX-License-Identifier: GPL-2.0
/* Adds mappings to an address space, and looks addresses up in it. */
#include <elf.h>

#include "space.h"

/* The last byte, since the one after it may be past the top of memory. */
static u64 last_of(const struct mapping *mapping)
{
	return mapping->address + mapping->bytes.size - 1;
}

/* The first mapping that ends at or after @address, or else the count. */
static size_t first_reaching(const struct space *space, u64 address)
{
	size_t low = 0, high = space->mappings.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (last_of(&space->mappings.at[middle]) < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static struct mapping part_of(const struct mapping *whole, u64 first, u64 last)
{
	struct bytes bytes = {
		.data = whole->bytes.data + (first - whole->address),
		.size = last - first + 1,
	};

	return (struct mapping){
		.address = first,
		.bytes = bytes,
		.bias = whole->bias,
		.program = whole->program,
	};
}

/* Puts @count @parts in the place of the mappings from @from up to @to. */
static void replace(struct space *space, size_t from, size_t to, const struct mapping *parts,
		    size_t count)
{
	size_t after = space->mappings.count - to;

	while (space->mappings.count < from + count + after)
		list_append(&space->mappings, (struct mapping){});
	memmove(&space->mappings.at[from + count], &space->mappings.at[to], after * sizeof(*parts));
	memcpy(&space->mappings.at[from], parts, count * sizeof(*parts));
	space->mappings.count = from + count + after;
}

void space_add(struct space *space, const struct mapping *mapping)
{
	size_t from = first_reaching(space, mapping->address), to = from, count = 0;
	const struct mapping *old = space->mappings.at;
	u64 last = last_of(mapping);
	struct mapping parts[3];

	if (!mapping->bytes.size)
		return;
	if (last < mapping->address)
		last = ~0ULL;
	while (to < space->mappings.count && old[to].address <= last)
		to++;

	if (to > from && old[from].address < mapping->address)
		parts[count++] = part_of(&old[from], old[from].address, mapping->address - 1);
	parts[count++] = part_of(mapping, mapping->address, last);
	if (to > from && last_of(&old[to - 1]) > last)
		parts[count++] = part_of(&old[to - 1], last + 1, last_of(&old[to - 1]));
	replace(space, from, to, parts, count);
}

void space_add_program(struct space *space, struct program *program, u64 bias)
{
	list_for_each(segment, &program->code.segments)
		space_add(space, &(struct mapping){ .address = segment->address + bias,
						    .bytes = segment->bytes,
						    .bias = bias,
						    .program = program });
}

static int add_file(struct space *space, const char *text)
{
	const char *at = access(text, F_OK) ? strrchr(text, '@') : NULL;
	const char *path = at ? format("%.*s", (int)(at - text), text) : text;
	struct program *program;
	struct code raw = {};
	struct bytes file;
	u64 address = 0;

	if (at && parse_number(at + 1, 0, ~0ULL, &address))
		return fail_in(BAD_USAGE, format("--image %s", text));
	if (map_file(path, &file))
		return FAILED;

	if (at && (file.size < SELFMAG || memcmp(file.data, ELFMAG, SELFMAG) != 0)) {
		list_append(&raw.segments, (struct segment){ .address = address, .bytes = file });
		space_add_program(space, program_of_code(path, &raw), 0);
		return 0;
	}
	if (program_parse(path, file, &program))
		return FAILED;
	if (program->is_relocatable && !at)
		return fail(
			"%s is position-independent, so it has no addresses until it runs; use 'etmctl record', or write FILE@ADDRESS",
			path);
	space_add_program(space, program, address);
	return 0;
}

int space_add_files(struct space *space, const struct strings *texts)
{
	int ret = 0;

	list_for_each(text, texts)
		ret = ret ?: add_file(space, *text);
	return ret;
}

bool space_overlaps(const struct space *space, const struct mapping *mapping)
{
	size_t i = first_reaching(space, mapping->address);

	return i < space->mappings.count && space->mappings.at[i].address <= last_of(mapping);
}

const struct mapping *space_mapping_at(const struct space *space, u64 address)
{
	for (; space; space = space->below) {
		size_t i = first_reaching(space, address);

		if (i < space->mappings.count && space->mappings.at[i].address <= address)
			return &space->mappings.at[i];
	}
	return NULL;
}

struct bytes space_code_at(const struct space *space, u64 address)
{
	const struct mapping *mapping = space_mapping_at(space, address);

	return mapping ? part_of(mapping, address, last_of(mapping)).bytes : (struct bytes){};
}

struct place space_place_of(const struct space *space, u64 address)
{
	const struct mapping *mapping = space_mapping_at(space, address);

	if (!mapping)
		return (struct place){ .address = address };
	address -= mapping->bias;
	return (struct place){
		.program = mapping->program,
		.address = address,
		.function = code_symbol_at(program_code(mapping->program), address),
	};
}

const struct symbol *place_bounds(const struct place *place)
{
	if (place->function || !place->program)
		return place->function;
	return code_symbol_at(&place->program->unnamed, place->address);
}

bool space_has_symbols_at(const struct space *space, u64 address)
{
	const struct mapping *mapping = space_mapping_at(space, address);

	return mapping && __atomic_load_n(&mapping->program->has_symbols, __ATOMIC_ACQUIRE);
}

bool space_stays_in_function(const struct space *space, u64 from, u64 to)
{
	const struct symbol *bounds;
	struct place first, second;

	if (space_mapping_at(space, from) != space_mapping_at(space, to))
		return false;
	first = space_place_of(space, from);
	second = space_place_of(space, to);
	bounds = place_bounds(&first);
	if (bounds != place_bounds(&second) || second.address == program_start(second.program))
		return false;
	return !bounds || (!bounds->is_stub && second.address != bounds->address);
}
