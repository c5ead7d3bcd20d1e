// SPDX-License-Identifier: GPL-2.0
/* The kernel patches its own text, so the code to decode against is in memory, not in vmlinux. */
#include <sys/auxv.h>

#include "kcore.h"
#include "kernel.h"

#define KALLSYMS "/proc/kallsyms"
#define PAGE	 4096

/* A 32-bit kernel's exception vectors, and the page of their stubs. No symbol is there. */
#define VECTORS	     0xffff0000
#define VECTORS_SIZE (2UL * PAGE)
#define A32_BRANCH   0xea
/* Its programs' addresses end at a multiple of this, and a first stack begins nearer than that. */
#define SPLIT_ALIGNMENT (16ULL << 20)

u64 running_kernel_start(void)
{
	return (getauxval(AT_EXECFN) + SPLIT_ALIGNMENT - 1) & -SPLIT_ALIGNMENT;
}

/* The first vector is a branch, in the set that the kernel was built for. */
enum instruction_set kernel_instruction_set(const struct code *code)
{
	struct bytes vectors = code_at(code, VECTORS);

	if (vectors.size < INSTRUCTION_SIZE)
		return A64;
	return vectors.data[3] == A32_BRANCH ? A32 : T32;
}

bool kernel_addresses_are_hidden(void)
{
	FILE *file __close_file = fopen(KALLSYMS, "re");
	char line[32];
	const char *rest;

	if (!file || !fgets(line, sizeof(line), file))
		return true;
	rest = line + strspn(line, "0");
	return starts_with(rest, " T") || starts_with(rest, " t");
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
		u64 end = (symbol->address + 2ULL * PAGE) & -PAGE;

		if (!symbol->module || is_in_alias(&trampoline, symbol))
			continue;
		start = start ?: symbol->address;
		if (!last && symbol[1].address <= symbol->address + symbol->size) {
			/* Our driver's file has nothing between one module and the next. */
			if (!kcore.is_text_only || same(symbol->module, symbol[1].module))
				continue;
			end = min_t(u64, end, symbol[1].address);
		}
		if (add_segment(code, &kcore, start, start, end - start))
			return FAILED;
		start = 0;
	}
	if (kcore.is_text_only)
		return add_segment(code, &kcore, VECTORS, VECTORS, VECTORS_SIZE);
	if (!trampoline.size)
		return 0;
	return add_segment(code, &kcore, trampoline.alias, trampoline.original, trampoline.size);
}
