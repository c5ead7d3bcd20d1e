// SPDX-License-Identifier: GPL-2.0
/* Opens each file as soon as it is seen to be mapped, since it may be gone by the end. */
#include <sys/auxv.h>
#include <sys/stat.h>

#include "subject.h"

struct known_file {
	struct stat status;
	/* NULL if it is of no use. */
	struct program *program;
};

static LIST(struct known_file) known;
static struct strings problems;

struct strings unreadable_programs(void)
{
	return problems;
}

static void add_problem(void)
{
	const char *problem = format("some code will be missing: %s", error_text());

	list_for_each(old, &problems)
		if (same(*old, problem))
			return;
	list_append(&problems, problem);
}

/* Every 64-bit process has the same vDSO as we do, and no other lies above 4 GiB. */
static struct program *vdso_for(const struct area *area)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel hands it over as a number */
	struct bytes own = { (const u8 *)getauxval(AT_SYSINFO_EHDR), area->size };
	static struct program *vdso;

	if (!own.data || !(area->address >> 32) || area->offset)
		return NULL;
	if (!vdso && program_parse("[vdso]", own, &vdso))
		add_problem();
	return vdso;
}

static bool is_unchanged(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
	       !memcmp(&a->st_mtim, &b->st_mtim, sizeof(a->st_mtim));
}

static struct program *file_program(const char *way, const char *path, const struct stat *status)
{
	struct known_file file = { *status };
	struct bytes bytes;

	list_for_each(old, &known)
		if (is_unchanged(&old->status, status))
			return old->program;

	if (map_file(way, &bytes) || program_parse(copy(path), bytes, &file.program))
		add_problem();
	else
		program_find_debug_file(file.program);
	list_append(&known, file);
	return file.program;
}

/* The process may have another root, may have deleted the file, or may have ended. */
static struct program *find_file(pid_t pid, const struct area *area)
{
	const char *ways[3] = {
		format("/proc/%d/root%s", pid, area->path),
		format("/proc/%d/map_files/%llx-%llx", pid, area->address,
		       area->address + area->size),
		area->path,
	};
	struct stat status;

	for (size_t i = 0; i < ARRAY_SIZE(ways); i++)
		if (!stat(ways[i], &status))
			return file_program(ways[i], area->path, &status);
	error_set("cannot read %s: %m", area->path);
	add_problem();
	return NULL;
}

struct program *area_program(pid_t pid, const struct area *area, u64 *bias)
{
	struct program *program = NULL;

	if (same(area->path, "[vdso]"))
		program = vdso_for(area);
	else if (area->path[0] == '/' && area->path[1] != '/')
		program = find_file(pid, area);
	return program && program_bias_of(program, area->address, area->size, area->offset, bias) ?
		       program :
		       NULL;
}
