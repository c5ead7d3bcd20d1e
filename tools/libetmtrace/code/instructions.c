// SPDX-License-Identifier: GPL-2.0
/* Finds the bounds of instructions. Only T32 has two sizes. */
#include "aarch32.h"
#include "instructions.h"

/* A longer run of halfwords that look like first halves is taken to be data. */
#define MAX_LOOK_BACK 256

enum instruction_set instruction_set_at(const struct space *space, u64 address,
					enum instruction_set expected)
{
	struct place place = space_place_of(space, address);
	const struct code *mapping_symbols;
	size_t count;

	if (!place.program || !place.program->is_32_bit)
		return expected;
	mapping_symbols = &place.program->mapping_symbols;
	count = code_symbols_up_to(mapping_symbols, place.address);
	if (count)
		return mapping_symbols->symbols.at[count - 1].is_thumb ? T32 : A32;
	if (place.function)
		return place.function->is_thumb ? T32 : A32;
	/* Most programs keep to the set that they begin in. */
	return expected != A64 ? expected : place.program->entry % THUMB_SIZE ? T32 : A32;
}

static bool looks_wide(const struct space *space, u64 address)
{
	struct bytes code = space_code_at(space, address);

	return code.size >= THUMB_SIZE && t32_is_wide(code.data);
}

unsigned int instruction_size_at(const struct space *space, enum instruction_set set, u64 address)
{
	return set != T32 || looks_wide(space, address) ? INSTRUCTION_SIZE : THUMB_SIZE;
}

/* A second half can look like a first, but one that does not must end an instruction. */
u64 instruction_before(const struct space *space, enum instruction_set set, u64 end)
{
	u64 last_half = end - THUMB_SIZE, back = 0;

	if (set != T32)
		return end - INSTRUCTION_SIZE;
	while (back < MAX_LOOK_BACK && looks_wide(space, last_half - back - THUMB_SIZE))
		back += THUMB_SIZE;
	return last_half - back % INSTRUCTION_SIZE;
}

struct instruction classify_before(const struct space *space, enum instruction_set set, u64 end)
{
	u64 address = instruction_before(space, set, end);
	struct bytes code = space_code_at(space, address);

	if (code.size < end - address)
		return (struct instruction){};
	code.size = end - address;
	return set == A64 ? a64_classify(code.data, false) : aarch32_classify(code, set);
}

u64 count_instructions(const struct space *space, enum instruction_set set, u64 start, u64 end)
{
	u64 count = 0;

	if (set != T32)
		return (end - start) / INSTRUCTION_SIZE;
	for (; start < end; start += instruction_size_at(space, set, start))
		count++;
	return count;
}
