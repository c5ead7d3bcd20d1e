// SPDX-License-Identifier: GPL-2.0
/* Adds what the user supplies at decode: code that a capture lacks, and its programs' symbols. */
#include <limits.h>
#include <sys/stat.h>

#include "code/debug-file.h"
#include "folder.h"

static const struct program *program_named_like(const struct programs *programs, const char *path)
{
	list_for_each(program, programs)
		if ((*program)->build_id && same(basename((*program)->path), basename(path)))
			return *program;
	return NULL;
}

/* Adds @text to @code_files, unless it can only be meant for its symbols. */
static int sort_file(const struct programs *programs, const char *text, struct strings *code_files)
{
	const struct program *other = program_named_like(programs, text);
	const char *id = build_id_at(text), *mismatch;
	struct program *file;
	bool is_known = false;
	bool has_addresses;

	list_for_each(program, programs)
		is_known |= id && program_take_debug_file(*program, text);
	has_addresses = id && !program_open(text, &file) && !file->is_relocatable;
	if (has_addresses || !is_known)
		list_append(code_files, text);
	if (is_known || !id || !other)
		return 0;

	mismatch = format("%s has build ID %s, but the %s that was traced has %s", text, id,
			  other->path, other->build_id);
	if (!has_addresses)
		return fail("%s; give a copy of that build", mismatch);
	note("%s, so that one takes no names from it", mismatch);
	return 0;
}

static bool is_vmlinux(struct capture *capture, const char *path)
{
	struct program *file;

	return capture->code.symbols.count && !access(path, F_OK) && !program_open(path, &file) &&
	       capture_take_vmlinux(capture, file);
}

/* Returns those of @files that the history had no use for. */
static struct strings find_files_for(struct capture *capture, const struct strings *files,
				     const char *root, const char *binary)
{
	struct file_search search = { .symfs = root };
	struct strings left, rest = {};

	list_for_each(text, files)
		if (!is_vmlinux(capture, *text))
			list_append(&search.files, *text);
	if (binary && !is_vmlinux(capture, binary))
		list_append(&search.files, binary);
	left = capture_find_files(capture, &search);
	list_for_each(text, &left)
		if (*text != binary)
			list_append(&rest, *text);
	return rest;
}

int capture_supply(struct capture *capture, const struct strings *files, const char *symfs,
		   const char *binary)
{
	char *root = symfs ? alloc(PATH_MAX) : NULL;
	const struct debug_search *search = debug_search_create(root);
	struct strings code_files = {}, rest;
	struct programs programs = {};
	struct stat status;
	int ret = 0;

	if (symfs && (!realpath(symfs, root) || stat(root, &status) || !S_ISDIR(status.st_mode)))
		return fail("%s is not a folder; give --symfs one that holds the unstripped files",
			    symfs);
	rest = find_files_for(capture, files, root, binary);
	programs_add(&programs, capture);
	list_for_each(text, &rest)
		ret = ret ?: sort_file(&programs, *text, &code_files);
	ret = ret ?: space_add_files(&capture->shared, &code_files);

	programs_add(&programs, capture);
	list_for_each(program, &programs)
		(*program)->search = search;
	return ret;
}
