// SPDX-License-Identifier: GPL-2.0
/* Reads processes, threads and mappings from /proc. */
#include <limits.h>

#include "target.h"

static struct numbers numbered_entries(const char *dir)
{
	struct strings paths = find_files(format("%s/[0-9]*", dir));
	struct numbers numbers = {};

	list_for_each(path, &paths)
		list_append(&numbers, strtoull(basename(*path), NULL, 10));
	return numbers;
}

bool proc_is_ours(void)
{
	char self[16] = "";

	return readlink("/proc/self", self, sizeof(self) - 1) > 0 &&
	       strtol(self, NULL, 10) == getpid();
}

struct numbers all_processes(void)
{
	return numbered_entries("/proc");
}

struct numbers threads_of(pid_t pid)
{
	return numbered_entries(format("/proc/%d/task", pid));
}

static pid_t status_id(pid_t tid, const char *label)
{
	FILE *file __close_file = fopen(format("/proc/%d/status", tid), "re");
	char line[256];

	while (file && fgets(line, sizeof(line), file))
		if (starts_with(line, label))
			return (pid_t)strtol(line + strlen(label), NULL, 10);
	return 0;
}

pid_t process_of(pid_t tid)
{
	return status_id(tid, "Tgid:");
}

pid_t parent_of(pid_t pid)
{
	return status_id(pid, "PPid:");
}

const char *cgroup_of(pid_t pid)
{
	FILE *file __close_file = fopen(format("/proc/%d/cgroup", pid), "re");
	char line[PATH_MAX];

	while (file && fgets(line, sizeof(line), file))
		if (starts_with(line, "0::"))
			return format("%.*s", (int)strcspn(line + 3, "\n"), line + 3);
	return NULL;
}

const char *thread_name(pid_t pid, pid_t tid)
{
	FILE *file __close_file = fopen(format("/proc/%d/task/%d/comm", pid, tid), "re");
	char name[80];
	size_t size = file ? fread(name, 1, sizeof(name), file) : 0;

	/* The name may hold newlines of its own, before the one that ends it. */
	return format("%.*s", size ? (int)size - 1 : 0, name);
}

const char *executable_of(pid_t pid)
{
	char path[PATH_MAX];
	ssize_t size = readlink(format("/proc/%d/exe", pid), path, sizeof(path));

	return size > 0 ? format("%.*s", (int)size, path) : NULL;
}

/* A line is "START-END PERMISSIONS OFFSET DEVICE INODE PATH". */
struct areas areas_of(pid_t pid)
{
	FILE *file __close_file = fopen(format("/proc/%d/maps", pid), "re");
	char line[PATH_MAX + 128];
	struct areas areas = {};

	while (file && fgets(line, sizeof(line), file)) {
		const char *path = strpbrk(line, "/[");
		struct area area;
		char *rest;

		area.address = strtoull(line, &rest, 16);
		area.size = strtoull(rest + 1, &rest, 16) - area.address;
		if (rest[3] != 'x')
			continue;
		area.is_writable = rest[2] == 'w';
		area.offset = strtoull(rest + 5, NULL, 16);
		area.path = path ? format("%.*s", (int)strcspn(path, "\n"), path) : ANONYMOUS;
		list_append(&areas, area);
	}
	return areas;
}
