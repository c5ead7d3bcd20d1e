// SPDX-License-Identifier: GPL-2.0
#include <elfutils/libdwelf.h>

#include "program.h"

#define DEBUG_DIR	"/usr/lib/debug/.build-id"
#define PLT_HEADER_SIZE 32
/* Branch protection makes a stub longer. */
#define STUB_SIZE	    16
#define PROTECTED_STUB_SIZE 24

static void end_elf(Elf **elf)
{
	elf_end(*elf);
}

#define __end_elf ATTRIBUTE(cleanup(end_elf))

static Elf *begin_elf(struct bytes file)
{
	elf_version(EV_CURRENT);
	return elf_memory((char *)file.data, file.size);
}

static const char *build_id_of(Elf *elf)
{
	const u8 *id;
	ssize_t size = dwelf_elf_gnu_build_id(elf, (const void **)&id);
	char *text = size > 0 ? alloc(2 * size + 1) : NULL;

	for (ssize_t i = 0; i < size; i++)
		sprintf(text + 2 * i, "%02x", id[i]);
	return text;
}

int program_parse(const char *path, struct bytes file, struct program **program)
{
	Elf *elf __end_elf = begin_elf(file);
	struct code code = {};
	GElf_Ehdr header;
	GElf_Phdr part;

	if (!elf || !gelf_getehdr(elf, &header))
		return fail("%s is not an ELF file; name the program itself", path);
	if (header.e_machine != EM_AARCH64)
		return fail("%s is not for AArch64; name the file that runs on the board", path);

	for (int i = 0; gelf_getphdr(elf, i, &part); i++) {
		size_t size = min_t(u64, part.p_filesz, file.size - part.p_offset);

		if (part.p_type == PT_LOAD && (part.p_flags & PF_X) && part.p_offset < file.size &&
		    size)
			list_append(&code.segments,
				    (struct segment){ part.p_vaddr,
						      { file.data + part.p_offset, size } });
	}
	if (!code.segments.count)
		return fail("%s holds no code, or is cut short", path);

	*program = alloc(sizeof(**program));
	**program = (struct program){ path, build_id_of(elf), file, .code = code,
				      .is_relocatable = header.e_type != ET_EXEC };
	return 0;
}

int program_open(const char *path, struct program **program)
{
	struct bytes file;

	return map_file(path, &file) ?: program_parse(path, file, program);
}

void program_find_debug_file(struct program *program)
{
	const char *id = program->build_id;

	if (id && map_file(format(DEBUG_DIR "/%.2s/%s.debug", id, id + 2), &program->debug_file))
		program->debug_file = (struct bytes){};
}

static void add_functions(struct code *code, Elf *elf, Elf_Scn *section, size_t names)
{
	Elf_Data *table = elf_getdata(section, NULL);
	GElf_Sym entry;

	for (int i = 0; table && gelf_getsym(table, i, &entry); i++) {
		const char *name = elf_strptr(elf, names, entry.st_name);
		unsigned int type = GELF_ST_TYPE(entry.st_info);
		u64 room = code_at(code, entry.st_value).size;

		if (name && *name && entry.st_shndx != SHN_UNDEF &&
		    (type == STT_FUNC || type == STT_GNU_IFUNC) && room)
			list_append(&code->symbols,
				    (struct symbol){ entry.st_value,
						     min_t(u64, entry.st_size, room), copy(name),
						     .is_resolver = type == STT_GNU_IFUNC });
	}
}

static Elf_Scn *find_section(Elf *elf, const char *name, GElf_Shdr *header)
{
	Elf_Scn *section = NULL;
	size_t names;

	while (!elf_getshdrstrndx(elf, &names) && (section = elf_nextscn(elf, section)))
		if (gelf_getshdr(section, header) &&
		    same(elf_strptr(elf, names, header->sh_name) ?: "", name))
			return section;
	return NULL;
}

/* No symbol table has the stubs that lead to libraries. They are in their relocations' order. */
static void add_stubs(struct code *code, Elf *elf)
{
	GElf_Shdr stubs, header = {}, symbols;
	Elf_Data *relocations = elf_getdata(find_section(elf, ".rela.plt", &header), NULL);
	Elf_Scn *table = relocations ? elf_getscn(elf, header.sh_link) : NULL;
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
			list_append(&code->symbols,
				    (struct symbol){ stubs.sh_addr + PLT_HEADER_SIZE + i * size,
						     size, format("%s@plt", name) });
	}
}

static void add_symbols(struct code *code, struct bytes file)
{
	Elf *elf __end_elf = begin_elf(file);
	Elf_Scn *section = NULL;
	GElf_Shdr table;

	while ((section = elf_nextscn(elf, section)))
		if (gelf_getshdr(section, &table) &&
		    (table.sh_type == SHT_SYMTAB || table.sh_type == SHT_DYNSYM))
			add_functions(code, elf, section, table.sh_link);
	add_stubs(code, elf);
}

const struct code *program_code(struct program *program)
{
	if (!program->has_symbols) {
		add_symbols(&program->code, program->file);
		add_symbols(&program->code, program->debug_file);
		code_index(&program->code);
		program->has_symbols = true;
	}
	return &program->code;
}

struct program *program_of_code(const char *name, const struct code *code)
{
	struct program *program = alloc(sizeof(*program));

	*program = (struct program){ name, .code = *code };
	return program;
}

s64 program_offset_of(const struct program *program, u64 address)
{
	struct bytes bytes = code_at(&program->code, address);

	return bytes.size && program->file.size ? bytes.data - program->file.data : -1;
}

bool program_bias_of(const struct program *program, u64 address, u64 size, u64 offset, u64 *bias)
{
	list_for_each(segment, &program->code.segments) {
		u64 start = segment->bytes.data - program->file.data;

		if (start < offset + size && offset < start + segment->bytes.size) {
			*bias = address + (start - offset) - segment->address;
			return true;
		}
	}
	return false;
}
