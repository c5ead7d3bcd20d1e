// SPDX-License-Identifier: GPL-2.0
/* Copies the kernel's loadable code while it is there. A capture has one kernel for all times. */
#include "kcore.h"
#include "kernel.h"
#include "unloaded.h"

#define PAGE 4096
#define BPF  "bpf"

/* A BPF program, or a module's functions that lie side by side. */
struct loadable {
	/* The symbols, and one segment unless it could not be copied. */
	struct code code;
	u64 start;
	/* It is known to reach this far. The copy may go further. */
	u64 end;
	u64 copied_at;
	bool shares_address;
};

static const char *name_of(const struct symbol *first)
{
	return same(first->module, BPF) ? first->name : first->module;
}

static bool is_same_symbol(const struct symbol *a, const struct symbol *b)
{
	return a->address == b->address && same(name_of(a), name_of(b));
}

static struct loadable *find_copy(const struct loadable_code *copies, const struct symbol *first)
{
	list_for_each(each, &copies->all)
		if (is_same_symbol(each->code.symbols.at, first))
			return each;
	return NULL;
}

static void add_copy(struct loadable_code *copies, const struct symbol *first, size_t count,
		     u64 end, u64 size)
{
	struct loadable loadable = { .start = first->address, .end = end };
	struct kcore kcore __close_kcore = { .fd = -1 };
	struct segment segment = { .address = first->address };

	if (find_copy(copies, first))
		return;
	for (size_t i = 0; i < count; i++) {
		struct symbol symbol = first[i];

		symbol.name = copy(symbol.name);
		symbol.module = copy(symbol.module);
		list_append(&loadable.code.symbols, symbol);
	}
	if (!kcore_open(&kcore) && !kcore_read(&kcore, segment.address, size, &segment.bytes))
		list_append(&loadable.code.segments, segment);
	loadable.copied_at = monotonic_time();
	/* Memory that has been freed reads as zeros, or as something else. */
	if (!same(first->module, BPF) && access(format("/sys/module/%s", first->module), F_OK))
		loadable.code.segments.count = 0;
	list_append(&copies->all, loadable);
}

static bool goes_on(const struct symbol *symbol)
{
	return same(symbol->module, symbol[1].module) && !same(symbol->module, BPF) &&
	       symbol[1].address <= symbol->address + symbol->size;
}

void loadable_scan(struct loadable_code *copies)
{
	struct arena scratch = {}, *usual = alloc_from(&scratch);
	const struct symbol *first = NULL;
	struct code loaded = {};

	code_add_module_symbols(&loaded);
	alloc_from(usual);
	list_for_each(symbol, &loaded.symbols) {
		u64 reach = symbol->size;

		first = first ?: symbol;
		if (symbol + 1 < loaded.symbols.at + loaded.symbols.count && goes_on(symbol))
			continue;
		if (!same(symbol->module, BPF))
			reach = min_t(u64, reach, 2 * PAGE - symbol->address % PAGE);
		/* The others are the kernel's own trampolines, which have no folder in /sys. */
		if (!starts_with(symbol->module, "__"))
			add_copy(copies, first, symbol - first + 1,
				 symbol->address + INSTRUCTION_SIZE,
				 symbol->address + reach - first->address);
		first = NULL;
	}
	arena_release(&scratch);
}

void loadable_add_bpf(struct loadable_code *copies, const struct symbol *program)
{
	struct symbol symbol = *program;

	symbol.module = BPF;
	add_copy(copies, &symbol, 1, symbol.address + symbol.size, symbol.size);
}

void loadable_end_bpf(struct loadable_code *copies, const struct symbol *program, u64 time)
{
	struct symbol symbol = *program;
	struct loadable *loadable;

	symbol.module = BPF;
	loadable_add_bpf(copies, program);
	loadable = find_copy(copies, &symbol);
	loadable->end = symbol.address + symbol.size;
	if (time < loadable->copied_at)
		loadable->code.segments.count = 0;
}

static bool is_loaded(const struct loadable *loadable, const struct code *kernel)
{
	const struct symbol *there = code_symbol_at(kernel, loadable->start);

	return there && is_same_symbol(there, loadable->code.symbols.at);
}

/* Where the next code after it begins. */
static u64 limit_of(const struct loadable_code *copies, const struct loadable *loadable,
		    const struct code *kernel)
{
	size_t next = code_symbols_up_to(kernel, loadable->end - 1);
	u64 limit = next < kernel->symbols.count ? kernel->symbols.at[next].address : ~0ULL;

	list_for_each(other, &copies->all)
		if (other->start >= loadable->end)
			limit = min_t(u64, limit, other->start);
	return limit;
}

static void cut_out(struct code *kernel, u64 start, u64 end)
{
	struct code rest = {};

	list_for_each(segment, &kernel->segments) {
		u64 from = segment->address, to = from + segment->bytes.size;
		u64 after = max_t(u64, from, end);

		if (from < start)
			list_append(&rest.segments,
				    (struct segment){
					    .address = from,
					    .bytes = { .data = segment->bytes.data,
						       .size = min_t(u64, to, start) - from } });
		if (to > end)
			list_append(&rest.segments,
				    (struct segment){
					    .address = after,
					    .bytes = { .data = segment->bytes.data + (after - from),
						       .size = to - after } });
	}
	kernel->segments = rest.segments;
}

static void find_shared(struct loadable_code *copies, const struct code *kernel)
{
	list_for_each(a, &copies->all) {
		if (!is_loaded(a, kernel) && code_symbols_up_to(kernel, a->end - 1) >
						     code_symbols_up_to(kernel, a->start - 1))
			a->shares_address = true;
		list_for_each(b, &copies->all)
			a->shares_address |= a != b && a->start < b->end && b->start < a->end;
	}
}

struct strings loadable_merge(struct loadable_code *copies, struct code *kernel)
{
	struct strings shared = {};
	struct code gone = {};

	find_shared(copies, kernel);
	list_for_each(each, &copies->all) {
		struct segment *segment = each->code.segments.at;

		if (each->shares_address)
			list_append(&shared, name_of(each->code.symbols.at));
		else if (is_loaded(each, kernel))
			continue;
		/* What is there now is not what ran. */
		cut_out(kernel, each->start, each->end);
		if (each->shares_address || !each->code.segments.count)
			continue;
		segment->bytes.size = min_t(u64, segment->bytes.size,
					    limit_of(copies, each, kernel) - each->start);
		list_append(&gone.segments, *segment);
		list_for_each(symbol, &each->code.symbols)
			list_append(&gone.symbols, *symbol);
	}
	list_for_each(segment, &gone.segments)
		list_append(&kernel->segments, *segment);
	list_for_each(symbol, &gone.symbols)
		list_append(&kernel->symbols, *symbol);
	code_index(kernel);
	return shared;
}
