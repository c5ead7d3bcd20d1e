// SPDX-License-Identifier: GPL-2.0
/* The kernel patches its own text, so the code to decode against is in memory, not in vmlinux. */
#include <elf.h>
#include <fcntl.h>

#include "code.h"

#define KALLSYMS "/proc/kallsyms"
#define KCORE	 "/proc/kcore"
#define PAGE	 4096

bool kernel_addresses_are_hidden(void)
{
	FILE *file __close_file = fopen(KALLSYMS, "re");
	char line[32];

	return !file || !fgets(line, sizeof(line), file) ||
	       starts_with(line, "0000000000000000 T") || starts_with(line, "0000000000000000 t");
}

/* A line is "ADDRESS TYPE NAME", and then "\t[MODULE]" if it is in one. */
static void add_symbol(struct code *code, const char *line)
{
	const char *module;
	char *rest;
	u64 address = strtoull(line, &rest, 16);

	if (strlen(rest) < 4 || !strchr("tTwW", rest[1]) || rest[3] == '$' || rest[3] == '.')
		return;
	rest = copy(rest + 3);
	line = strsep(&rest, "\t\n");
	module = rest && *rest == '[' ? strsep(&rest, "]") + 1 : "kernel";
	list_append(&code->symbols, (struct symbol){ address, 0, line, module });
}

int code_add_kernel_symbols(struct code *code)
{
	FILE *file __close_file = fopen(KALLSYMS, "re");
	char line[1024];

	if (!file || kernel_addresses_are_hidden())
		return fail(
			"kernel addresses are hidden; run as root, with sysctl kernel.kptr_restrict at 1 or less");
	while (fgets(line, sizeof(line), file))
		add_symbol(code, line);
	code_index(code);
	return 0;
}

static int add_memory(struct code *code, int kcore, u64 start, u64 end)
{
	Elf64_Ehdr header;
	Elf64_Phdr part;

	if (pread(kcore, &header, sizeof(header), 0) != sizeof(header))
		return fail("cannot read " KCORE ": %m");

	for (unsigned int i = 0; i < header.e_phnum; i++) {
		size_t size;
		u8 *text;

		if (pread(kcore, &part, sizeof(part), (off_t)(header.e_phoff + i * sizeof(part))) <
		    0)
			break;
		if (part.p_type != PT_LOAD || start - part.p_vaddr >= part.p_memsz)
			continue;

		size = min_t(u64, end, part.p_vaddr + part.p_memsz) - start;
		text = alloc(size);
		if (pread(kcore, text, size, (off_t)(part.p_offset + start - part.p_vaddr)) < 0)
			break;
		list_append(&code->segments, (struct segment){ start, { text, size } });
		return 0;
	}
	return fail("cannot read the kernel's code at 0x%llx from " KCORE, start);
}

/* Takes each run of symbols that lie side by side, and a page more for the last of them. */
int code_add_kernel_text(struct code *code)
{
	int kcore __close_fd = open(KCORE, O_RDONLY | O_CLOEXEC);
	u64 start = 0;

	if (kcore < 0)
		return fail("cannot read the kernel's code from " KCORE ": %m");

	list_for_each(symbol, &code->symbols) {
		bool last = symbol == &code->symbols.at[code->symbols.count - 1];

		if (!symbol->module)
			continue;
		start = start ?: symbol->address;
		if (!last && symbol[1].address <= symbol->address + symbol->size)
			continue;
		if (add_memory(code, kcore, start, (symbol->address + 2ULL * PAGE) & -PAGE))
			return FAILED;
		start = 0;
	}
	return 0;
}
