// SPDX-License-Identifier: GPL-2.0
/* Tries unstripped copies itself, and leaves debug links and debuginfod to libdwfl. */
#include <elfutils/libdwfl.h>
#include <sys/stat.h>

#include "debug-file.h"
#include "elf-file.h"

/* In libdwfl's path: the program's own folder, and .debug in it. */
#define BESIDE	  ":.debug"
#define DEBUG_DIR "/usr/lib/debug"

enum detail { HAS_NOTHING, HAS_SYMBOLS, HAS_DWARF };

struct search {
	struct debug_search search;
	const char *root;
};

static enum detail detail_of(struct bytes file)
{
	struct cleanup *cleanup __run_cleanup = NULL;
	Elf *elf = begin_elf(file, &cleanup);
	GElf_Shdr header;

	if (find_section(elf, ".debug_info", &header) || find_section(elf, ".zdebug_info", &header))
		return HAS_DWARF;
	return find_section(elf, ".symtab", &header) ? HAS_SYMBOLS : HAS_NOTHING;
}

static enum detail detail_known(const struct program *program)
{
	enum detail own = detail_of(program->file), other = detail_of(program->debug_file);

	return max_t(enum detail, own, other);
}

/* A capture chooses the path, so anything but a plain file is left unopened. */
static const char *read_build_id(const char *path, struct bytes *file)
{
	struct cleanup *cleanup __run_cleanup = NULL;
	struct stat status;

	if (stat(path, &status) || !S_ISREG(status.st_mode) || !status.st_size ||
	    map_file(path, file))
		return NULL;
	return build_id_of(begin_elf(*file, &cleanup));
}

const char *build_id_at(const char *path)
{
	struct bytes file;

	return read_build_id(path, &file);
}

/* Returns whether the file at @path is of the same build, and if so sets *@match to it. */
static bool offer(struct program *program, const char *path, struct bytes *match)
{
	struct bytes file = {};

	if (!program->build_id || !same(read_build_id(path, &file) ?: "", program->build_id))
		return false;
	if (detail_of(file) > detail_known(program))
		program->debug_file = file;
	*match = file;
	return true;
}

/* The data of libdwfl's module. */
struct lookup {
	struct program *program;
	/* The copy whose debug link is followed. */
	struct bytes file;
};

static int give_program(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			char **path, Elf **elf)
{
	const struct lookup *lookup = *data;

	*path = strdup(name);
	*elf = elf_memory((char *)lookup->file.data, lookup->file.size);
	return -1;
}

static int open_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			   const char *path, const char *link, GElf_Word checksum, char **found)
{
	const struct lookup *lookup = *data;
	int fd = dwfl_standard_find_debuginfo(module, data, name, base, path,
					      link && strchr(link, '/') ? NULL : link, checksum,
					      found);

	if (fd >= 0)
		offer(lookup->program, format("/proc/self/fd/%d", fd), &(struct bytes){});
	return fd;
}

/* @folders is libdwfl's search path, and @path is where the copy is taken to be. */
static void follow_links(struct lookup lookup, const char *path, char *folders)
{
	const Dwfl_Callbacks callbacks = {
		.find_elf = give_program,
		.find_debuginfo = open_debug_file,
		.debuginfo_path = &folders,
	};
	Dwfl *dwfl = detail_known(lookup.program) == HAS_DWARF ? NULL : dwfl_begin(&callbacks);
	Dwfl_Module *module = dwfl ? dwfl_report_module(dwfl, path, 0, 1) : NULL;
	Dwarf_Addr bias;
	void **data;

	if (dwfl_module_info(module, &data, NULL, NULL, NULL, NULL, NULL, NULL)) {
		*data = &lookup;
		/* Either sets off the search. The second also uncompresses what it finds. */
		if (detail_of(lookup.file) == HAS_NOTHING)
			dwfl_module_getsymtab(module);
		else
			dwfl_module_getdwarf(module, &bias);
	}
	dwfl_end(dwfl);
}

bool program_take_debug_file(struct program *program, const char *path)
{
	struct lookup lookup = { .program = program };

	if (!offer(program, path, &lookup.file))
		return false;
	follow_links(lookup, path, copy(BESIDE));
	return true;
}

static void find(const struct debug_search *self, struct program *program)
{
	const char *root = ((const struct search *)self)->root, *path = program->path;
	const char *folders = root ? format("%1$s:%1$s" DEBUG_DIR ":" DEBUG_DIR, root) : DEBUG_DIR;
	struct lookup lookup = { .program = program, .file = program->file };
	struct strings copies = {};

	if (!program->build_id || strstr(path, "/../") || detail_known(program) == HAS_DWARF)
		return;
	list_append(&copies, path);
	if (root) {
		list_append(&copies, format("%s/%s", root, basename(path)));
		list_append(&copies, format("%s/%s", root, path));
	}
	list_for_each(each, &copies) {
		if (offer(program, *each, &lookup.file)) {
			path = *each;
			folders = format(BESIDE ":%s", folders);
		}
	}
	follow_links(lookup, path, copy(folders));
}

const struct debug_search *debug_search_create(const char *root)
{
	struct search *search = alloc(sizeof(*search));

	*search = (struct search){ .search.find = find, .root = root };
	return &search->search;
}
