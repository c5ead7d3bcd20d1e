// SPDX-License-Identifier: GPL-2.0
/* Wraps code that came from no file in an ELF file, so that it is kept and read like any other. */
#include <elf.h>

#include "program.h"

enum { SYMBOLS_SECTION = 1, NAMES_SECTION, NR_SECTIONS };

static void write_headers(FILE *file, const struct code *code, u64 names_size)
{
	const u64 sections = sizeof(Elf64_Ehdr),
		  parts = sections + NR_SECTIONS * sizeof(Elf64_Shdr);
	const u64 symbols = parts + code->segments.count * sizeof(Elf64_Phdr);
	const u64 names = symbols + (code->symbols.count + 1) * sizeof(Elf64_Sym);
	const Elf64_Ehdr header = {
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
			     EV_CURRENT },
		.e_type = ET_EXEC,
		.e_machine = EM_AARCH64,
		.e_version = EV_CURRENT,
		.e_phoff = code->segments.count ? parts : 0,
		.e_shoff = sections,
		.e_ehsize = sizeof(header),
		.e_phentsize = sizeof(Elf64_Phdr),
		.e_phnum = code->segments.count,
		.e_shentsize = sizeof(Elf64_Shdr),
		.e_shnum = NR_SECTIONS,
		.e_shstrndx = NAMES_SECTION,
	};
	const Elf64_Shdr table[NR_SECTIONS] = {
		[SYMBOLS_SECTION] = { .sh_type = SHT_SYMTAB,
				      .sh_offset = symbols,
				      .sh_size = names - symbols,
				      .sh_link = NAMES_SECTION,
				      .sh_info = 1,
				      .sh_entsize = sizeof(Elf64_Sym) },
		[NAMES_SECTION] = { .sh_type = SHT_STRTAB,
				    .sh_offset = names,
				    .sh_size = names_size },
	};
	u64 offset = names + names_size;

	fwrite(&header, sizeof(header), 1, file);
	fwrite(table, sizeof(table), 1, file);
	list_for_each(segment, &code->segments) {
		const Elf64_Phdr part = {
			.p_type = PT_LOAD,
			.p_flags = PF_R | PF_X,
			.p_offset = offset,
			.p_vaddr = segment->address,
			.p_filesz = segment->bytes.size,
			.p_memsz = segment->bytes.size,
		};

		fwrite(&part, sizeof(part), 1, file);
		offset += segment->bytes.size;
	}
}

static void write_symbols(FILE *file, const struct code *code)
{
	Elf64_Sym entry = {};
	u32 name = 1;

	fwrite(&entry, sizeof(entry), 1, file);
	list_for_each(symbol, &code->symbols) {
		entry = (Elf64_Sym){
			.st_name = name,
			.st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
			.st_shndx = SHN_ABS,
			.st_value = symbol->address,
			.st_size = symbol->size,
		};
		fwrite(&entry, sizeof(entry), 1, file);
		name += strlen(symbol->name) + 1;
	}
	fputc(0, file);
	list_for_each(symbol, &code->symbols)
		fwrite(symbol->name, strlen(symbol->name) + 1, 1, file);
}

struct bytes elf_of_code(const struct code *code)
{
	u64 names_size = 1;
	char *data = NULL;
	size_t size = 0;
	FILE *file = open_memstream(&data, &size);
	int ret;

	if (!file)
		return (struct bytes){};
	list_for_each(symbol, &code->symbols)
		names_size += strlen(symbol->name) + 1;
	write_headers(file, code, names_size);
	write_symbols(file, code);
	list_for_each(segment, &code->segments)
		fwrite(segment->bytes.data, segment->bytes.size, 1, file);
	ret = finish_file(file, "generated code");
	cleanup_add(free, data);
	return ret ? (struct bytes){} : (struct bytes){ .data = (u8 *)data, .size = size };
}
