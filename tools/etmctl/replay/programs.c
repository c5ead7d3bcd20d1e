// SPDX-License-Identifier: GPL-2.0
/* gdb can open only the programs in the capture, which it reads from memory. */
#include <elf.h>
#include <endian.h>
#include <limits.h>

#include "packet.h"
#include "programs.h"

/* As gdb numbers it. */
#define NO_SUCH_FILE "F-1,2"

static bool is_listed(const struct loaded_programs *programs, const struct program *program)
{
	list_for_each(loaded, programs)
		if (loaded->program == program)
			return true;
	return false;
}

/* Returns false if it has none of that type. */
static bool find_segment(const struct program *program, u32 type, Elf64_Phdr *segment)
{
	struct bytes file = program->file;
	Elf64_Ehdr header;

	if (file.size < sizeof(header))
		return false;
	memcpy(&header, file.data, sizeof(header));
	for (u64 i = 0, at = header.e_phoff;
	     i < header.e_phnum && at <= file.size - sizeof(*segment);
	     i++, at += sizeof(*segment)) {
		memcpy(segment, file.data + at, sizeof(*segment));
		if (segment->p_type == type)
			return true;
	}
	return false;
}

static void add_program(struct loaded_programs *programs, const struct space *space,
			const struct program *program)
{
	for (; space; space = space->below)
		list_for_each(mapping, &space->mappings)
			if ((!program || mapping->program == program) &&
			    mapping->program->file.size && !mapping->program->is_32_bit &&
			    !is_listed(programs, mapping->program))
				list_append(programs, (struct loaded_program){ mapping->program,
									       mapping->bias });
}

/* At an exec, the kernel maps the executable first. */
int programs_find(const struct capture *capture, u32 pid, const struct space *space,
		  struct loaded_programs *programs)
{
	*programs = (struct loaded_programs){};
	list_for_each(entry, &capture->history.entries) {
		if (entry->pid == pid && entry->kind == HISTORY_EXEC)
			programs->count = 0;
		else if (entry->pid == pid && entry->kind == HISTORY_MAP && !programs->count)
			add_program(programs, space, entry->program);
	}
	add_program(programs, space, NULL);
	return programs->count ? 0 :
				 fail("the capture has no 64-bit program; name it with --image");
}

static const char *in_xml(const char *text)
{
	const char *escaped = "";

	for (; *text; text++)
		escaped = strchr("<>&\"", *text) ? format("%s&#%d;", escaped, *text) :
						   format("%s%c", escaped, *text);
	return escaped;
}

/*
 * gdb tells libraries apart by the address of the loader's record, so each gets a number.
 * It asks us only for files with a whole path, which the vDSO lacks.
 */
static const char *list_libraries(const struct loaded_programs *programs)
{
	const char *list = "";

	for (size_t i = 1; i < programs->count; i++) {
		const struct loaded_program *loaded = &programs->at[i];
		Elf64_Phdr dynamic;

		if (find_segment(loaded->program, PT_DYNAMIC, &dynamic))
			list = format(
				"%s<library name=\"%s%s\" lmid=\"0x0\" lm=\"0x%zx\" l_addr=\"0x%llx\" l_ld=\"0x%llx\"/>",
				list, *loaded->program->path == '/' ? "" : "/",
				in_xml(loaded->program->path), i, loaded->bias,
				loaded->bias + dynamic.p_vaddr);
	}
	return format("<library-list-svr4 version=\"1.0\">%s</library-list-svr4>", list);
}

/* The program names its loader by a link, and the capture by the file that this led to. */
static const struct loaded_program *find_file(const struct loaded_programs *programs,
					      const char *path)
{
	const struct loaded_program *found = NULL;

	list_for_each(loaded, programs)
		if (same(loaded->program->path, path) ||
		    (!found && same(basename(loaded->program->path), basename(path))))
			found = loaded;
	return found;
}

static u64 loader_base(const struct loaded_programs *programs)
{
	struct bytes file = programs->at[0].program->file;
	const struct loaded_program *loader;
	Elf64_Phdr name;

	if (!find_segment(programs->at[0].program, PT_INTERP, &name) || name.p_offset > file.size)
		return 0;
	loader = find_file(programs,
			   format("%.*s", (int)min_t(u64, PATH_MAX, file.size - name.p_offset),
				  (const char *)file.data + name.p_offset));
	return loader ? loader->bias : 0;
}

/* From these, gdb works out where the executable and the loader are. */
static void send_auxiliary_vector(const struct loaded_programs *programs, const char *request)
{
	u64 entry = programs->at[0].program->entry + programs->at[0].bias;
	const u64 vector[][2] = {
		{ htole64(AT_ENTRY), htole64(entry) },
		{ htole64(AT_BASE), htole64(loader_base(programs)) },
		{ AT_NULL, 0 },
	};

	packet_send_part(request,
			 (struct bytes){ .data = (const u8 *)vector, .size = sizeof(vector) });
}

static bool is_debug_file_of(const struct program *program, const char *path)
{
	const char *id = program->build_id;

	return id && program->debug_file.size &&
	       ends_with(path, format("/.build-id/%.2s/%s.debug", id, id + 2));
}

/* A descriptor is twice the program's place in the list, and one more for its debug file. */
static void open_file(const struct loaded_programs *programs, const char *hex_path)
{
	const char *path = from_hex(hex_path);
	const struct loaded_program *found = find_file(programs, path);
	ptrdiff_t fd = found ? 2 * (found - programs->at) : -1;

	list_for_each(loaded, programs)
		if (is_debug_file_of(loaded->program, path))
			fd = 2 * (loaded - programs->at) + 1;
	packet_send(fd < 0 ? NO_SUCH_FILE : format("F%tx", fd));
}

static void read_file(const struct loaded_programs *programs, const char *arguments)
{
	u64 fd, size, offset;
	struct bytes file;

	/* NOLINTNEXTLINE(cert-err34-c): each is checked against its bound */
	if (sscanf(arguments, "%llx,%llx,%llx", &fd, &size, &offset) != 3 ||
	    fd / 2 >= programs->count) {
		packet_send(NO_SUCH_FILE);
		return;
	}
	file = fd % 2 ? programs->at[fd / 2].program->debug_file :
			programs->at[fd / 2].program->file;
	offset = min_t(u64, offset, file.size);
	size = min_t(u64, min_t(u64, size, MAX_PACKET / 4), file.size - offset);
	packet_send_data(format("F%llx;", size),
			 (struct bytes){ .data = file.data + offset, .size = size });
}

bool programs_answer(const struct loaded_programs *programs, const char *request)
{
	if (starts_with(request, "qXfer:exec-file:read:"))
		packet_send_part(request, bytes_of(programs->at[0].program->path));
	else if (starts_with(request, "qXfer:libraries-svr4:read:"))
		packet_send_part(request, bytes_of(list_libraries(programs)));
	else if (starts_with(request, "qXfer:auxv:read:"))
		send_auxiliary_vector(programs, request);
	else if (starts_with(request, "vFile:open:"))
		open_file(programs, request + strlen("vFile:open:"));
	else if (starts_with(request, "vFile:pread:"))
		read_file(programs, request + strlen("vFile:pread:"));
	else if (starts_with(request, "vFile:close:") || starts_with(request, "vFile:setfs:"))
		packet_send("F0");
	else
		return false;
	return true;
}
