// SPDX-License-Identifier: GPL-2.0
/* Reads the names of an ELF file's functions and stubs. */
#include "elf-file.h"

#define PLT_HEADER_SIZE 32
/* Branch protection makes a stub longer. */
#define STUB_SIZE	    16
#define PROTECTED_STUB_SIZE 24

/* As GNU ld and LLD name them. */
static bool is_veneer(const char *name)
{
	return (starts_with(name, "__") && same(strrchr(name, '_'), "_veneer")) ||
	       starts_with(name, "__AArch64ADRPThunk_") ||
	       starts_with(name, "__AArch64AbsLongThunk_");
}

static void add_functions(struct code *code, Elf *elf, Elf_Scn *section, size_t names)
{
	Elf_Data *table = elf_getdata(section, NULL);
	GElf_Sym entry;

	for (int i = 0; table && gelf_getsym(table, i, &entry); i++) {
		const char *name = elf_strptr(elf, names, entry.st_name);
		unsigned int type = GELF_ST_TYPE(entry.st_info);
		u64 room = code_at(code, entry.st_value).size;

		if (!name || !*name || entry.st_shndx == SHN_UNDEF || !room ||
		    (type != STT_FUNC && type != STT_GNU_IFUNC))
			continue;
		*list_add(&code->symbols) = (struct symbol){
			/* That bit marks Thumb code. */
			.address = entry.st_value & ~1ULL,
			.size = min_t(u64, entry.st_size, room),
			.name = copy(name),
			.is_resolver = type == STT_GNU_IFUNC,
			.is_weak = GELF_ST_BIND(entry.st_info) == STB_WEAK,
			.is_stub = is_veneer(name),
		};
	}
}

/* No symbol table has the stubs that lead to libraries. They are in their relocations' order. */
static void add_stubs(struct code *code, Elf *elf)
{
	GElf_Shdr stubs, header = {}, symbols;
	Elf_Data *relocations = elf_getdata(find_section(elf, ".rela.plt", &header), NULL);
	Elf_Scn *table = relocations ? elf_getscn(elf, header.sh_link) : NULL;
	size_t before = code->symbols.count;
	GElf_Rela entry;
	u64 size;

	if (!table || !gelf_getshdr(table, &symbols) || !find_section(elf, ".plt", &stubs) ||
	    relocations->d_size < sizeof(entry) || stubs.sh_size <= PLT_HEADER_SIZE)
		return;

	size = (stubs.sh_size - PLT_HEADER_SIZE) / (relocations->d_size / sizeof(entry));
	size = size < PROTECTED_STUB_SIZE ? STUB_SIZE : PROTECTED_STUB_SIZE;
	for (int i = 0; gelf_getrela(relocations, i, &entry); i++) {
		const char *name = NULL;
		GElf_Sym target;

		if (GELF_R_TYPE(entry.r_info) == R_AARCH64_JUMP_SLOT &&
		    gelf_getsym(elf_getdata(table, NULL), GELF_R_SYM(entry.r_info), &target))
			name = elf_strptr(elf, symbols.sh_link, target.st_name);
		if (name)
			*list_add(&code->symbols) = (struct symbol){
				.address = stubs.sh_addr + PLT_HEADER_SIZE + i * size,
				.size = size,
				.name = format("%s@plt", name),
				.is_stub = true,
			};
	}
	if (code->symbols.count > before)
		*list_add(&code->symbols) = (struct symbol){
			.address = stubs.sh_addr,
			.size = PLT_HEADER_SIZE,
			.name = "_PROCEDURE_LINKAGE_TABLE_",
			.is_binder = true,
		};
}

void add_symbols(struct code *code, struct bytes file)
{
	struct cleanup *cleanup __run_cleanup = NULL;
	Elf *elf = begin_elf(file, &cleanup);
	Elf_Scn *section = NULL;
	GElf_Shdr table;

	while ((section = elf_nextscn(elf, section)))
		if (gelf_getshdr(section, &table) &&
		    (table.sh_type == SHT_SYMTAB || table.sh_type == SHT_DYNSYM))
			add_functions(code, elf, section, table.sh_link);
	add_stubs(code, elf);
}

u64 program_address_of(const struct program *program, const char *name)
{
	struct cleanup *cleanup __run_cleanup = NULL;
	Elf *elf = begin_elf(program->file, &cleanup);
	GElf_Shdr header = {};
	Elf_Data *table = elf_getdata(find_section(elf, ".symtab", &header), NULL);
	GElf_Sym entry;

	for (int i = 0; table && gelf_getsym(table, i, &entry); i++)
		if (same(elf_strptr(elf, header.sh_link, entry.st_name) ?: "", name))
			return entry.st_value;
	return 0;
}
