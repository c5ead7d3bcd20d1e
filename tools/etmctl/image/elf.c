// SPDX-License-Identifier: GPL-2.0
#include <gelf.h>

#include "code.h"

static void end_elf(Elf **elf)
{
	elf_end(*elf);
}

#define __end_elf ATTRIBUTE(cleanup(end_elf))

static int open_elf(const char *path, struct bytes *file, Elf **elf, GElf_Ehdr *header)
{
	if (map_file(path, file))
		return FAILED;
	elf_version(EV_CURRENT);
	*elf = elf_memory((char *)file->data, file->size);
	if (!*elf || !gelf_getehdr(*elf, header))
		return fail("%s is not an ELF file; name the program itself", path);
	if (header->e_machine != EM_AARCH64)
		return fail("%s is not for AArch64; name the file that runs on the board", path);
	return 0;
}

static void add_table(struct code *code, Elf *elf, Elf_Scn *section, size_t names, u64 bias)
{
	const struct segment *segment = &code->segments.at[code->segments.count - 1];
	Elf_Data *table = elf_getdata(section, NULL);
	GElf_Sym entry;

	for (int i = 0; table && gelf_getsym(table, i, &entry); i++) {
		const char *name = elf_strptr(elf, names, entry.st_name);
		unsigned int type = GELF_ST_TYPE(entry.st_info);
		u64 address = entry.st_value + bias;

		if (name && *name && entry.st_shndx != SHN_UNDEF &&
		    (type == STT_FUNC || type == STT_GNU_IFUNC) &&
		    address - segment->address < segment->bytes.size)
			list_append(&code->symbols,
				    (struct symbol){ address, entry.st_size, name, NULL });
	}
}

static void add_segment(struct code *code, Elf *elf, const struct bytes *file,
			const GElf_Phdr *header, u64 bias)
{
	Elf_Scn *section = NULL;
	GElf_Shdr table;

	list_append(&code->segments,
		    (struct segment){ header->p_vaddr + bias,
				      { file->data + header->p_offset, header->p_filesz } });
	while ((section = elf_nextscn(elf, section)))
		if (gelf_getshdr(section, &table) &&
		    (table.sh_type == SHT_SYMTAB || table.sh_type == SHT_DYNSYM))
			add_table(code, elf, section, table.sh_link, bias);
}

static bool is_code(const GElf_Phdr *header, const struct bytes *file)
{
	return header->p_type == PT_LOAD && (header->p_flags & PF_X) &&
	       header->p_offset <= file->size && header->p_filesz <= file->size - header->p_offset;
}

int code_add_elf(struct code *code, const char *path, const u64 *bias)
{
	size_t before = code->segments.count;
	Elf *elf __end_elf = NULL;
	struct bytes file;
	GElf_Ehdr header;
	GElf_Phdr part;

	if (open_elf(path, &file, &elf, &header))
		return FAILED;
	if (header.e_type != ET_EXEC && !bias)
		return fail(
			"%s is position-independent, so it has no addresses until it runs; use 'etmctl record', or link it with -no-pie",
			path);

	for (int i = 0; gelf_getphdr(elf, i, &part); i++)
		if (is_code(&part, &file))
			add_segment(code, elf, &file, &part, bias ? *bias : 0);
	return code->segments.count > before ? 0 : fail("%s holds no code, or is cut short", path);
}

int code_add_mapping(struct code *code, const char *path, u64 address, u64 size, u64 offset)
{
	Elf *elf __end_elf = NULL;
	struct bytes file;
	GElf_Ehdr header;
	GElf_Phdr part;

	if (open_elf(path, &file, &elf, &header))
		return FAILED;
	for (int i = 0; gelf_getphdr(elf, i, &part); i++)
		if (is_code(&part, &file) && part.p_offset - offset < size)
			add_segment(code, elf, &file, &part,
				    address + (part.p_offset - offset) - part.p_vaddr);
	return 0;
}

int code_add_image(struct code *code, const char *text)
{
	const char *at = strrchr(text, '@'), *path;
	struct bytes file;
	u64 address;

	if (!at || !access(text, F_OK))
		return code_add_elf(code, text, NULL);

	path = format("%.*s", (int)(at - text), text);
	if (parse_number(at + 1, 0, ~0ULL, &address))
		return fail_in(BAD_USAGE, format("--image %s", text));
	if (map_file(path, &file))
		return FAILED;
	if (file.size >= SELFMAG && !memcmp(file.data, ELFMAG, SELFMAG))
		return code_add_elf(code, path, &address);
	list_append(&code->segments, (struct segment){ address, file });
	return 0;
}
