// SPDX-License-Identifier: GPL-2.0
/* Finding, opening and mapping files. */
#include <fcntl.h>
#include <glob.h>
#include <linux/major.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "util.h"

static void free_matches(void *found)
{
	globfree(found);
}

struct strings find_files(const char *pattern)
{
	glob_t *found = alloc(sizeof(*found));
	struct cleanup *cleanup = cleanup_add(free_matches, found);
	struct strings paths = {};

	glob(pattern, 0, NULL, found);
	for (size_t i = 0; i < found->gl_pathc; i++)
		list_append(&paths, copy(found->gl_pathv[i]));
	cleanup_run(&cleanup);
	return paths;
}

bool same_file(const char *a, const char *b)
{
	struct stat first, second;

	return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
	       first.st_ino == second.st_ino;
}

int refuse_sink_device(const char *path)
{
	struct stat status;

	if (stat(path, &status) || !S_ISCHR(status.st_mode) || major(status.st_rdev) != MISC_MAJOR)
		return 0;
	return fail(
		"%s is a device, and opening a sink empties it; use 'etmctl stop -o DIR', or copy it to a file with cat",
		path);
}

FILE *open_text(const char *path)
{
	FILE *file;

	if (refuse_sink_device(path))
		return NULL;
	file = fopen(path, "re");
	if (!file)
		error_set("cannot read %s: %m", path);
	return file;
}

static void unmap(void *data)
{
	const struct bytes *mapped = data;

	munmap((void *)mapped->data, mapped->size);
}

/* The kernel puts the breakpoints of uprobes into every private mapping that is not writable. */
void *map_descriptor(int fd, size_t size)
{
	return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, fd, 0);
}

/* Returns false and errno if it fails. */
static bool map_whole(const char *path, struct bytes *mapped)
{
	int fd __close_fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;

	if (fd < 0 || fstat(fd, &status))
		return false;
	errno = EFBIG;
	if ((u64)status.st_size != (size_t)status.st_size)
		return false;
	if (status.st_size)
		mapped->data = map_descriptor(fd, status.st_size);
	mapped->size = status.st_size;
	return mapped->data != MAP_FAILED;
}

int map_file(const char *path, struct bytes *bytes)
{
	struct bytes *mapped = alloc(sizeof(*mapped));
	struct stat status;

	*bytes = (struct bytes){};
	if (refuse_sink_device(path))
		return FAILED;
	if (!stat(path, &status) && !S_ISREG(status.st_mode))
		return fail("cannot read %s: it is not a plain file", path);
	if (!map_whole(path, mapped))
		return fail("cannot read %s: %m", path);
	if (mapped->size)
		cleanup_add(unmap, mapped);
	*bytes = *mapped;
	return 0;
}

int finish_file(FILE *file, const char *path)
{
	bool lost = ferror(file);

	return fclose(file) || lost ? fail("cannot write %s: %m", path) : 0;
}
