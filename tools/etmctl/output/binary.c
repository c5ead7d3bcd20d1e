// SPDX-License-Identifier: GPL-2.0
/* Which of a capture's programs --binary means. */
#include "output.h"

enum verdict { UNDECIDED, SAME, OTHER };

static bool is_same_program(const struct program *a, const struct program *b)
{
	if (a->build_id || b->build_id)
		return a->build_id && b->build_id && same(a->build_id, b->build_id);
	return a->file.size && a->file.size == b->file.size &&
	       !memcmp(a->file.data, b->file.data, a->file.size);
}

static void add_program(struct programs *programs, const struct program *program)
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
	list_for_each(deed, &capture->history.deeds)
		if (deed->kind == DEED_MAP)
			add_program(&programs, deed->program);
	return programs;
}

int find_binary(const struct capture *capture, const char *name, struct program **binary)
{
	struct programs programs = programs_of(capture);
	const struct program *found = NULL;
	struct strings names = {};

	*binary = NULL;
	if (!access(name, F_OK) && program_open(name, binary))
		return FAILED;

	list_for_each(each, &programs) {
		const struct program *program = *each;

		list_append(&names, program_name(program));
		if (*binary && is_same_program(*binary, program)) {
			(*binary)->debug_file = program->debug_file;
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
	if (!found)
		return fail("%s is not among the capture's programs%s%s; --image can add it", name,
			    names.count ? ", which are " : "", join(&names, ", ", " and "));
	*binary = (struct program *)found;
	return 0;
}

bool is_in_binary(struct output *output, const struct function *function)
{
	const struct program *program = function->program;
	struct entry *verdict;

	if (!program)
		return false;
	verdict = table_entry(&output->verdicts, program, 0);
	if (verdict->count == UNDECIDED)
		verdict->count = is_same_program(program, output->binary) ? SAME : OTHER;
	return verdict->count == SAME;
}

int fail_for_idle_binary(const struct output *output)
{
	return fail("none of %s is in the trace; check the filters, and --cpu and --pid",
		    output->binary->path);
}
