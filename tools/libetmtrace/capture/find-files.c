// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the files that a history only names. The first that fits is taken, from perf's build-ID
 * cache, --symfs, --image and the recorded path. One that has another build ID never fits.
 */
#include <sys/stat.h>

#include "capture.h"
#include "code/debug-file.h"
#include "util/blank.h"

/* Beside simpleperf's copies. Its lines are 0xBUILD_ID=PATH. */
#define BUILD_ID_LIST "build_id_list"
#define VDSO	      "[vdso]"

struct finder {
	const struct file_search *search;
	const char *cache;
	/* For each of the search's files: its program, or NULL; and whether the history names it. */
	struct program **given;
	bool *is_meant;
	struct strings listed;
};

/* A recording chooses the path, so anything but a plain file is left unopened. */
static struct program *open_program(const char *path)
{
	struct program *program;
	struct stat status;
	struct bytes file;

	if (stat(path, &status) || !S_ISREG(status.st_mode) || !status.st_size ||
	    map_file(path, &file) || program_parse(path, file, &program))
		return NULL;
	return program;
}

/* Recorders keep 20 bytes of a longer ID, and pad a shorter one with zeros. */
static bool is_same_id(const char *recorded, const char *found)
{
	size_t length = strlen(recorded), common = min_t(size_t, length, strlen(found));

	return !strncmp(recorded, found, common) &&
	       !recorded[common + strspn(recorded + common, "0")] &&
	       (length == 40 || !found[common + strspn(found + common, "0")]);
}

static bool is_kernel(const struct named_file *file)
{
	return file->is_in_kernel && starts_with(file->path, KERNEL_FILE);
}

static bool is_build(const struct named_file *file, const struct program *program)
{
	return file->build_id && program->build_id && is_same_id(file->build_id, program->build_id);
}

/* For a program that has the file's name. */
static void offer(struct named_file *file, const struct program *program)
{
	if (file->program || !program)
		return;
	if (file->build_id && !is_build(file, program)) {
		file->other_build = file->other_build ?: program;
		return;
	}
	file->program = alloc(sizeof(*program));
	*file->program = *program;
	if (!is_kernel(file))
		file->program->path = file->path;
}

static void try_path(struct named_file *file, const char *path)
{
	if (!file->program)
		offer(file, open_program(path));
}

static void try_cache(const struct finder *finder, struct named_file *file)
{
	const char *id = file->build_id, *entry;

	if (!id || !finder->cache)
		return;
	entry = format("%s/.build-id/%.2s/%s", finder->cache, id, id + strnlen(id, 2));
	try_path(file, format("%s/elf", entry));
	try_path(file, format("%s/vdso", entry));
	try_path(file, entry);
	if (file->program && map_file(format("%s/debug", entry), &file->program->debug_file))
		file->program->debug_file = (struct bytes){};
}

static void try_symfs(const struct finder *finder, struct named_file *file)
{
	const char *root = finder->search->symfs;

	if (!root)
		return;
	for (size_t i = 0; file->build_id && i < finder->listed.count; i += 2)
		if (is_same_id(finder->listed.at[i], file->build_id))
			try_path(file, format("%s/%s", root, finder->listed.at[i + 1]));
	if (is_kernel(file)) {
		try_path(file, format("%s/vmlinux", root));
		return;
	}
	try_path(file, format("%s/%s", root, file->path));
	try_path(file, format("%s/%s", root, basename(file->path)));
}

bool file_has_name(const struct named_file *file, const char *path)
{
	const char *name = basename(path);

	if (is_kernel(file))
		return starts_with(name, "vmlinux");
	return same(file->path, VDSO) ? starts_with(name, "vdso") :
					same(name, basename(file->path));
}

static void try_given(const struct finder *finder, struct named_file *file)
{
	for (size_t i = 0; i < finder->search->files.count; i++) {
		const struct program *program = finder->given[i];

		if (!program || !(is_build(file, program) || file_has_name(file, program->path)))
			continue;
		finder->is_meant[i] = true;
		offer(file, program);
	}
}

/* What was found first may be a stripped copy. */
static void add_debug_files(const struct finder *finder, struct program *program)
{
	for (size_t i = 0; i < finder->search->files.count; i++)
		if (finder->is_meant[i])
			program_take_debug_file(program, finder->search->files.at[i]);
}

static void find(const struct finder *finder, struct named_file *file)
{
	try_cache(finder, file);
	try_symfs(finder, file);
	try_given(finder, file);
	if (*file->path == '/')
		try_path(file, file->path);
	if (file->program)
		add_debug_files(finder, file->program);
}

static struct strings read_list(const char *root)
{
	struct strings pairs = {};
	struct bytes file;
	char *rest;

	if (!root || map_file(format("%s/" BUILD_ID_LIST, root), &file) || !file.size)
		return pairs;
	rest = memcpy(alloc(file.size + 1), file.data, file.size);
	while (rest) {
		char *path = strsep(&rest, "\r\n"), *id = trim(strsep(&path, "="));

		if (!path || !starts_with(id, "0x"))
			continue;
		list_append(&pairs, id + 2);
		list_append(&pairs, trim(path));
	}
	return pairs;
}

/* The kernel's mapping has no offset, but the address of the symbol that ends its name. */
static bool find_bias(const struct named_file *file, struct history_entry *entry)
{
	const char *symbol = file->path + strlen(KERNEL_FILE);
	u64 linked;

	if (!is_kernel(file))
		return program_bias_of(file->program, entry->address, entry->size, entry->offset,
				       &entry->bias);
	linked = program_address_of(file->program, *symbol ? symbol : "_stext");
	entry->bias = (entry->offset ?: entry->address) - linked;
	return linked && (entry->offset || entry->address != ANYWHERE_IN_KERNEL);
}

static void place(struct capture *capture)
{
	struct history *history = &capture->history;

	list_for_each(entry, &history->entries) {
		const struct named_file *file = entry->file ? &history->files.at[entry->file - 1] :
							      NULL;

		if (entry->kind != HISTORY_MISSING || !file || !file->program ||
		    (is_kernel(file) && capture->code.segments.count) || !find_bias(file, entry))
			continue;
		entry->kind = HISTORY_MAP;
		entry->program = file->program;
	}
	capture_assemble(capture);
}

static void note_unchecked(const struct history *history)
{
	const char *first = NULL;
	size_t count = 0;

	list_for_each(file, &history->files)
		if (file->program && !file->build_id && file->program->build_id && !count++)
			first = file->path;
	if (count)
		note("no build ID was recorded for %s%s, so what was found by name may not be what ran",
		     first, count > 1 ? format(" and %zu more", count - 1) : "");
}

struct strings capture_find_files(struct capture *capture, const struct file_search *search)
{
	const char *home = getenv("HOME");
	struct finder finder = { .search = search };
	struct strings left = {};

	if (!capture->history.files.count)
		return search->files;
	finder.cache = getenv("PERF_BUILDID_DIR") ?: home ? format("%s/.debug", home) : NULL;
	finder.listed = read_list(search->symfs);
	finder.given = alloc(search->files.count * sizeof(*finder.given));
	finder.is_meant = alloc(search->files.count * sizeof(*finder.is_meant));
	for (size_t i = 0; i < search->files.count; i++)
		finder.given[i] = open_program(search->files.at[i]);

	list_for_each(file, &capture->history.files)
		find(&finder, file);
	place(capture);
	note_unchecked(&capture->history);
	for (size_t i = 0; i < search->files.count; i++)
		if (!finder.is_meant[i])
			list_append(&left, search->files.at[i]);
	return left;
}

const char *file_title(const struct named_file *file)
{
	return is_kernel(file) ? "the kernel" : file->path;
}

const char *why_missing(const struct named_file *file)
{
	const struct program *other = file->other_build;

	if (file->is_in_kernel && (file->program || !is_kernel(file)))
		return "record as root with 'perf record --kcore', which keeps it";
	if (file->program)
		return "the copy that was found has no code at that place";
	if (other)
		return format("%s %s%s, so give the build that ran with --image or --symfs",
			      other->path, other->build_id ? "has build ID " : "has no build ID",
			      other->build_id ?: "");
	if (is_kernel(file))
		return "give its vmlinux with --image, or record with 'perf record --kcore'";
	if (same(file->path, VDSO) && !file->build_id)
		return "give the kernel's vdso.so with --image, or record with 'perf record --no-buildid-mmap'";
	if (same(file->path, VDSO))
		return "perf keeps it in ~/.debug on the machine that recorded, and 'perf archive' packs that";
	if (*file->path != '/' || starts_with(file->path, "//anon") ||
	    starts_with(file->path, "/memfd:"))
		return "it was generated at run time, and perf keeps such code only through 'perf inject --jit'";
	return "give it with --image, or under --symfs";
}
