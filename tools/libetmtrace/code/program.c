// SPDX-License-Identifier: GPL-2.0
/* Reads an ELF file: its code and its build ID. */
#include <elfutils/libdwelf.h>

#include "elf-file.h"

#define DEBUG_DIR "/usr/lib/debug/.build-id"

static void end_elf(void *elf)
{
	elf_end(elf);
}

Elf *begin_elf(struct bytes file, struct cleanup **cleanup)
{
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_memory((char *)file.data, file.size);
	*cleanup = cleanup_add(end_elf, elf);
	return elf;
}

const char *build_id_of(Elf *elf)
{
	const u8 *id;
	ssize_t size = dwelf_elf_gnu_build_id(elf, (const void **)&id);

	return size > 0 ? to_hex(id, size) : NULL;
}

Elf_Scn *find_section(Elf *elf, const char *name, GElf_Shdr *header)
{
	Elf_Scn *section = NULL;
	size_t names;

	while (!elf_getshdrstrndx(elf, &names) && (section = elf_nextscn(elf, section)))
		if (gelf_getshdr(section, header) &&
		    same(elf_strptr(elf, names, header->sh_name) ?: "", name))
			return section;
	return NULL;
}

static bool overlaps_another(const struct code *code, const struct segment *segment)
{
	list_for_each(other, &code->segments)
		if (other != segment && (other->address - segment->address < segment->bytes.size ||
					 segment->address - other->address < other->bytes.size))
			return true;
	return false;
}

/* Nothing tells which of several overlays was in memory. A 32-bit Linux has three sets of vectors. */
static struct code without_overlays(const struct code *code)
{
	struct code kept = {};

	list_for_each(segment, &code->segments)
		if (!overlaps_another(code, segment))
			list_append(&kept.segments, *segment);
	return kept;
}

int program_parse(const char *path, struct bytes file, struct program **program)
{
	struct cleanup *cleanup __run_cleanup = NULL;
	Elf *elf = begin_elf(file, &cleanup);
	struct code code = {};
	GElf_Ehdr header;
	GElf_Phdr part;

	if (!elf || !gelf_getehdr(elf, &header))
		return fail("%s is not an ELF file; name the program itself", path);
	if (header.e_machine != EM_AARCH64 && header.e_machine != EM_ARM)
		return fail("%s is not for Arm; name the file that runs on the board", path);
	if (header.e_machine == EM_ARM && header.e_ident[EI_DATA] == ELFDATA2MSB &&
	    !(header.e_flags & EF_ARM_BE8))
		return fail("%s has big-endian instructions, which cannot be decoded", path);

	for (int i = 0; gelf_getphdr(elf, i, &part); i++) {
		size_t size = min_t(u64, part.p_filesz, file.size - part.p_offset);

		if (part.p_type == PT_LOAD && (part.p_flags & PF_X) && part.p_offset < file.size &&
		    size)
			list_append(&code.segments,
				    (struct segment){ .address = part.p_vaddr,
						      .bytes = { .data = file.data + part.p_offset,
								 .size = size } });
	}
	if (!code.segments.count)
		return fail("%s holds no code, or is cut short", path);

	*program = alloc(sizeof(**program));
	**program = (struct program){
		.path = path,
		.build_id = build_id_of(elf),
		.file = file,
		.code = header.e_machine == EM_ARM ? without_overlays(&code) : code,
		.entry = header.e_entry,
		.is_relocatable = header.e_type != ET_EXEC,
		.is_32_bit = header.e_machine == EM_ARM,
	};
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

const struct code *program_code(struct program *program)
{
	if (!program->has_symbols) {
		if (program->search)
			program->search->find(program->search, program);
		add_symbols(program, program->file);
		add_symbols(program, program->debug_file);
		code_index(&program->code);
		code_index(&program->mapping_symbols);
		add_unnamed(program);
		__atomic_store_n(&program->has_symbols, true, __ATOMIC_RELEASE);
	}
	return &program->code;
}

u64 program_start(const struct program *program)
{
	return program ? program->entry & ~1ULL : 0;
}

struct program *program_of_code(const char *name, const struct code *code)
{
	struct program *program = alloc(sizeof(*program));

	*program = (struct program){ .path = name, .code = *code };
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
