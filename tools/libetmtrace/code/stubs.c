// SPDX-License-Identifier: GPL-2.0
/* Names the stubs that lead to libraries. No symbol table has them, so it goes by relocations. */
#include "aarch32.h"
#include "elf-file.h"

#define PLT_HEADER_SIZE 32
/* Branch protection makes a stub longer. */
#define STUB_SIZE	    16
#define PROTECTED_STUB_SIZE 24
/* For callers in T32, that come before a 32-bit stub. */
#define BX_PC 0x4778

struct plt {
	Elf *elf;
	GElf_Shdr stubs;
	Elf_Data *relocations;
	Elf_Data *symbols;
	size_t names;
};

static bool find_plt(struct plt *plt, const char *relocations)
{
	GElf_Shdr header = {}, symbols;
	Elf_Scn *table;

	plt->relocations = elf_getdata(find_section(plt->elf, relocations, &header), NULL);
	table = plt->relocations ? elf_getscn(plt->elf, header.sh_link) : NULL;
	if (!table || !gelf_getshdr(table, &symbols))
		return false;
	plt->symbols = elf_getdata(table, NULL);
	plt->names = symbols.sh_link;
	return find_section(plt->elf, ".plt", &plt->stubs);
}

/* @info is that of its relocation. */
static void add_stub(struct code *code, const struct plt *plt, u64 info, u64 address, u64 size)
{
	const char *name = NULL;
	GElf_Sym target;

	if (gelf_getsym(plt->symbols, GELF_R_SYM(info), &target))
		name = elf_strptr(plt->elf, plt->names, target.st_name);
	if (name)
		*list_add(&code->symbols) = (struct symbol){
			.address = address,
			.size = size,
			.name = format("%s@plt", name),
			.is_stub = true,
		};
}

/* They are in their relocations' order. Returns the size of what comes before them. */
static u64 add_a64_stubs(struct code *code, struct plt *plt)
{
	GElf_Rela entry;
	u64 size;

	if (!find_plt(plt, ".rela.plt") || plt->relocations->d_size < sizeof(entry) ||
	    plt->stubs.sh_size <= PLT_HEADER_SIZE)
		return 0;

	size = (plt->stubs.sh_size - PLT_HEADER_SIZE) / (plt->relocations->d_size / sizeof(entry));
	size = size < PROTECTED_STUB_SIZE ? STUB_SIZE : PROTECTED_STUB_SIZE;
	for (int i = 0; gelf_getrela(plt->relocations, i, &entry); i++)
		if (GELF_R_TYPE(entry.r_info) == R_AARCH64_JUMP_SLOT)
			add_stub(code, plt, entry.r_info,
				 plt->stubs.sh_addr + PLT_HEADER_SIZE + i * size, size);
	return PLT_HEADER_SIZE;
}

/* These differ in size, so each is read for the slot that it uses. */
static u64 add_a32_stubs(struct code *code, struct plt *plt)
{
	u64 header_size = 0, size;
	struct bytes stubs;
	GElf_Rel entry;
	int next = 0;

	if (!find_plt(plt, ".rel.plt"))
		return 0;
	stubs = code_at(code, plt->stubs.sh_addr);
	stubs.size = min_t(u64, stubs.size, plt->stubs.sh_size);
	for (u64 at = INSTRUCTION_SIZE; at < stubs.size; at += INSTRUCTION_SIZE) {
		struct bytes rest = { .data = stubs.data + at, .size = stubs.size - at };
		u64 slot = a32_slot_of_stub(rest, plt->stubs.sh_addr + at, &size), start = at;

		if (!slot)
			continue;
		if ((u16)a64_opcode(rest.data - INSTRUCTION_SIZE) == BX_PC)
			start -= INSTRUCTION_SIZE;
		header_size = header_size ?: start;
		while (gelf_getrel(plt->relocations, next, &entry) && entry.r_offset < slot)
			next++;
		if (gelf_getrel(plt->relocations, next, &entry) && entry.r_offset == slot &&
		    GELF_R_TYPE(entry.r_info) == R_ARM_JUMP_SLOT)
			add_stub(code, plt, entry.r_info, plt->stubs.sh_addr + start,
				 at + size - start);
	}
	return header_size;
}

void add_stubs(struct code *code, Elf *elf)
{
	size_t before = code->symbols.count;
	struct plt plt = { .elf = elf };
	u64 header_size = add_a64_stubs(code, &plt) ?: add_a32_stubs(code, &plt);

	if (code->symbols.count > before)
		*list_add(&code->symbols) = (struct symbol){
			.address = plt.stubs.sh_addr,
			.size = header_size,
			.name = "_PROCEDURE_LINKAGE_TABLE_",
			.is_binder = true,
		};
}
