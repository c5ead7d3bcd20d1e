// SPDX-License-Identifier: GPL-2.0
/* Finds the bytes and the symbol at an address. */
#include "code.h"

/* For a symbol of unknown size, with no other after it. */
#define MAX_GUESSED_SIZE (64 * 1024ULL)

struct bytes code_at(const struct code *code, u64 address)
{
	for (size_t i = code->segments.count; i--;) {
		const struct segment *segment = &code->segments.at[i];
		u64 offset = address - segment->address;

		if (offset < segment->bytes.size)
			return (struct bytes){
				.data = segment->bytes.data + offset,
				.size = segment->bytes.size - offset,
			};
	}
	return (struct bytes){};
}

/* Of several names for one function, the one that people would write sorts last. */
static int by_address(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	return (int)strspn(b->name, "_") - (int)strspn(a->name, "_") ?:
		       b->is_weak - a->is_weak			     ?:
		       (int)strlen(b->name) - (int)strlen(a->name)   ?:
								       strcmp(b->name, a->name);
}

static bool is_sorted(const struct code *code)
{
	for (size_t i = 1; i < code->symbols.count; i++)
		if (by_address(&code->symbols.at[i - 1], &code->symbols.at[i]) > 0)
			return false;
	return true;
}

void code_index(struct code *code)
{
	u64 next = ~0ULL;

	if (!is_sorted(code))
		qsort(code->symbols.at, code->symbols.count, sizeof(*code->symbols.at), by_address);
	for (size_t i = code->symbols.count; i--;) {
		struct symbol *symbol = &code->symbols.at[i];

		if (i + 1 < code->symbols.count && symbol[1].address > symbol->address)
			next = symbol[1].address;
		if (!symbol->size)
			symbol->size = min_t(u64, next - symbol->address, MAX_GUESSED_SIZE);
	}
}

size_t code_symbols_up_to(const struct code *code, u64 address)
{
	size_t low = 0, high = code->symbols.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (code->symbols.at[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct symbol *code_symbol_at(const struct code *code, u64 address)
{
	size_t count = code_symbols_up_to(code, address);
	const struct symbol *symbol = count ? &code->symbols.at[count - 1] : NULL;

	return symbol && address - symbol->address < symbol->size ? symbol : NULL;
}
