// SPDX-License-Identifier: GPL-2.0
/* Which of a capture's programs --binary means. */
#include "binary.h"
#include "capture/folder.h"

enum match { UNDECIDED, SAME, OTHER };

static bool is_same_program(const struct program *a, const struct program *b)
{
	if (a->build_id || b->build_id)
		return a->build_id && b->build_id && same(a->build_id, b->build_id);
	return a->file.size && a->file.size == b->file.size &&
	       !memcmp(a->file.data, b->file.data, a->file.size);
}

static void add_program(struct programs *programs, struct program *program)
{
	list_for_each(known, programs)
		if (is_same_program(*known, program))
			return;
	if (program->file.size)
		list_append(programs, program);
}

static struct programs programs_of(const struct capture *capture)
{
	struct programs programs = {};

	list_for_each(mapping, &capture->shared.mappings)
		add_program(&programs, mapping->program);
	list_for_each(entry, &capture->history.entries)
		if (entry->kind == HISTORY_MAP)
			add_program(&programs, entry->program);
	return programs;
}

static bool find_missing(const struct history *history, const char *name,
			 const struct named_file **found)
{
	list_for_each(file, &history->files) {
		*found = file;
		if (file_has_name(file, name))
			return true;
	}
	return false;
}

static int fail_for_missing(const struct named_file *file, const char *name,
			    const struct program *given)
{
	if (given && file->build_id && !file->program)
		return fail(
			"%s is not the build that was traced; use that one, whose build ID is %s",
			name, file->build_id);
	return fail("%s was mapped, but its code is missing; %s", file_title(file),
		    why_missing(file));
}

int find_binary(const struct capture *capture, const char *name, struct program **binary)
{
	struct programs programs = programs_of(capture);
	const struct program *found = NULL;
	const struct named_file *missing;
	struct strings names = {};

	*binary = NULL;
	if (!access(name, F_OK) && program_open(name, binary))
		return FAILED;

	list_for_each(each, &programs) {
		const struct program *program = *each;

		list_append(&names, program_name(program));
		if (*binary && is_same_program(*binary, program)) {
			(*binary)->debug_file = program->debug_file;
			(*binary)->search = program->search;
			return 0;
		}
		if (!same(name, program->path) && !same(basename(name), basename(program->path)))
			continue;
		if (found && !*binary)
			return fail("both %s and %s ran; give --binary the file itself",
				    found->path, program->path);
		found = program;
	}
	if (found && *binary)
		return fail("%s is not the build that was traced; use that one, which was %s", name,
			    found->path);
	if (!found && find_missing(&capture->history, name, &missing))
		return fail_for_missing(missing, name, *binary);
	if (!found)
		return fail("%s is not among the capture's programs%s%s; --image can add it", name,
			    names.count ? ", which are " : "", join(&names, ", ", " and "));
	*binary = (struct program *)found;
	return 0;
}

bool is_in_binary(struct binary *binary, const struct function *function)
{
	const struct program *program = function->program;
	struct table_entry *match;

	if (!program)
		return false;
	match = table_get(&binary->matches, program, 0);
	if (match->count == UNDECIDED)
		match->count = is_same_program(program, binary->program) ? SAME : OTHER;
	return match->count == SAME;
}

int fail_for_idle_binary(const struct binary *binary)
{
	return fail("none of %s is in the trace; check the filters, and --cpu and --pid",
		    binary->program->path);
}
