// SPDX-License-Identifier: GPL-2.0
/* What a traced compiler writes: the input is read as a jitdump file, and then as a perf map. */
#include "fuzz.h"
#include "process/sideband.h"

static struct generator generator;

/* These three stand in for the capture. */
struct program *keep_generated(struct mapped_files *files, const struct code *code)
{
	struct program *program = NULL;

	must(!program_parse("", elf_of_code(code), &program));
	must(program->code.segments.count == code->segments.count);
	list_append(&generator.programs, program);
	return program;
}

void sideband_add(struct sideband *sideband, struct history_entry entry)
{
}

void add_problem(struct mapped_files *files, const char *format, ...)
{
}

void fuzz(struct bytes input)
{
	FILE *map __close_file = input.size ? fmemopen((void *)input.data, input.size, "r") : NULL;

	generator = (struct generator){};
	if (!map)
		return;
	jitdump_read(&(struct sideband){}, &generator, input);
	perf_map_read(map, &generator);
	list_for_each(program, &generator.programs)
		program_code(*program);
}
