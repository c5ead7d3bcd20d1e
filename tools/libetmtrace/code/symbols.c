// SPDX-License-Identifier: GPL-2.0
/* Reads the names of an ELF file's functions, and where 32-bit code changes its instruction set. */
#include "elf-file.h"

/* As GNU ld and LLD name them. */
static bool is_veneer(const char *name)
{
	if (!starts_with(name, "__"))
		return false;
	return ends_with(name, "_veneer") || ends_with(name, "_from_thumb") ||
	       ends_with(name, "_from_arm") || starts_with(name, "__AArch64ADRPThunk_") ||
	       strstr(name, "LongThunk_");
}

/* Where A32 or T32 code begins. What follows a dot is only to tell them apart. */
static bool is_mapping_symbol(const char *name)
{
	return (starts_with(name, "$a") || starts_with(name, "$t")) && strchr(".", name[2]);
}

/* _init has no size, and a guess would take in the stubs that follow its section. */
static u64 size_of(Elf *elf, const GElf_Sym *entry, const char *name, u64 address)
{
	GElf_Shdr section;

	if (entry->st_size || !same(name, "_init") ||
	    !gelf_getshdr(elf_getscn(elf, entry->st_shndx), &section) || section.sh_addr != address)
		return entry->st_size;
	return section.sh_size;
}

static void add_table(struct program *program, Elf *elf, Elf_Scn *section, size_t names)
{
	Elf_Data *table = elf_getdata(section, NULL);
	GElf_Sym entry;

	for (int i = 0; table && gelf_getsym(table, i, &entry); i++) {
		const char *name = elf_strptr(elf, names, entry.st_name);
		unsigned int type = GELF_ST_TYPE(entry.st_info);
		/* That bit marks T32 code. */
		u64 address = entry.st_value & ~1ULL;
		u64 room = code_at(&program->code, address).size;

		if (!name || !*name || entry.st_shndx == SHN_UNDEF || !room)
			continue;
		if (type == STT_FUNC || type == STT_GNU_IFUNC)
			*list_add(&program->code.symbols) = (struct symbol){
				.address = address,
				.size = min_t(u64, size_of(elf, &entry, name, address), room),
				.name = copy(name),
				.is_resolver = type == STT_GNU_IFUNC,
				.is_weak = GELF_ST_BIND(entry.st_info) == STB_WEAK,
				.is_thumb = address != entry.st_value,
				.is_stub = is_veneer(name),
			};
		else if (is_mapping_symbol(name))
			*list_add(&program->mapping_symbols.symbols) = (struct symbol){
				.address = address,
				.name = "",
				.is_thumb = name[1] == 't',
			};
	}
}

void add_symbols(struct program *program, struct bytes file)
{
	struct cleanup *cleanup __run_cleanup = NULL;
	Elf *elf = begin_elf(file, &cleanup);
	Elf_Scn *section = NULL;
	GElf_Shdr table;

	while ((section = elf_nextscn(elf, section)))
		if (gelf_getshdr(section, &table) &&
		    (table.sh_type == SHT_SYMTAB || table.sh_type == SHT_DYNSYM))
			add_table(program, elf, section, table.sh_link);
	add_stubs(&program->code, elf);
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
