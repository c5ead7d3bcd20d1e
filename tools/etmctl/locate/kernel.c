// SPDX-License-Identifier: GPL-2.0
/* The kernel patches its own text, so the code to decode against is in memory, not in vmlinux. */
#include "kcore.h"
#include "kernel.h"

#define KALLSYMS "/proc/kallsyms"
#define PAGE	 4096

bool kernel_addresses_are_hidden(void)
{
	FILE *file __close_file = fopen(KALLSYMS, "re");
	char line[32];

	return !file || !fgets(line, sizeof(line), file) ||
	       starts_with(line, "0000000000000000 T") || starts_with(line, "0000000000000000 t");
}

static bool is_in_alias(const struct trampoline *trampoline, const struct symbol *symbol)
{
	return symbol->address - trampoline->alias < trampoline->size;
}

/* The trampoline runs only at its alias, so that is where its symbols belong. */
static void move_to_alias(struct code *code, const struct trampoline *trampoline)
{
	bool has_symbols = false;

	list_for_each(symbol, &code->symbols) {
		if (symbol->module && symbol->address - trampoline->original < trampoline->size) {
			symbol->address += trampoline->alias - trampoline->original;
			has_symbols = true;
		}
	}
	if (trampoline->size && !has_symbols)
		list_append(&code->symbols, (struct symbol){ .address = trampoline->alias,
							     .size = 0,
							     .name = "__entry_tramp_text_start",
							     .module = "kernel" });
}

int code_add_kernel_symbols(struct code *code)
{
	FILE *file __close_file = fopen(KALLSYMS, "re");
	struct kcore kcore __close_kcore = { .fd = -1 };
	struct trampoline trampoline = {};
	char line[1024];

	if (!file || kernel_addresses_are_hidden())
		return fail(
			"kernel addresses are hidden; run as root, with sysctl kernel.kptr_restrict at 1 or less");
	while (fgets(line, sizeof(line), file))
		code_add_kallsyms_line(code, line);

	/* The other symbols are of use even where memory cannot be read. */
	if (!kcore_open(&kcore))
		trampoline = find_trampoline(&kcore);
	move_to_alias(code, &trampoline);
	code_index(code);
	list_for_each(symbol, &code->symbols)
		if (is_in_alias(&trampoline, symbol))
			symbol->size = min_t(u64, symbol->size,
					     trampoline.alias + trampoline.size - symbol->address);
	return 0;
}

void code_add_module_symbols(struct code *code)
{
	FILE *file __close_file = kernel_addresses_are_hidden() ? NULL : fopen(KALLSYMS, "re");
	char line[1024];

	while (file && fgets(line, sizeof(line), file))
		if (strstr(line, "\t["))
			code_add_kallsyms_line(code, line);
	code_index(code);
}

/* The code that runs at @address is that at @original. */
static int add_segment(struct code *code, const struct kcore *kcore, u64 address, u64 original,
		       size_t size)
{
	struct segment segment = { .address = address };

	if (kcore_read(kcore, original, size, &segment.bytes))
		return FAILED;
	list_append(&code->segments, segment);
	return 0;
}

/* Takes each run of symbols that lie side by side, and a page more for the last of them. */
int code_add_kernel_text(struct code *code)
{
	struct kcore kcore __close_kcore = { .fd = -1 };
	struct trampoline trampoline;
	u64 start = 0;

	if (kcore_open(&kcore))
		return FAILED;
	trampoline = find_trampoline(&kcore);

	list_for_each(symbol, &code->symbols) {
		bool last = symbol == &code->symbols.at[code->symbols.count - 1];

		if (!symbol->module || is_in_alias(&trampoline, symbol))
			continue;
		start = start ?: symbol->address;
		if (!last && symbol[1].address <= symbol->address + symbol->size)
			continue;
		if (add_segment(code, &kcore, start, start,
				((symbol->address + 2ULL * PAGE) & -PAGE) - start))
			return FAILED;
		start = 0;
	}
	if (!trampoline.size)
		return 0;
	return add_segment(code, &kcore, trampoline.alias, trampoline.original, trampoline.size);
}
