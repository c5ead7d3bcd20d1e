// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <glob.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "util.h"

struct strings find_files(const char *pattern)
{
	struct strings paths = {};
	glob_t found = {};

	glob(pattern, 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		list_append(&paths, copy(found.gl_pathv[i]));
	globfree(&found);
	return paths;
}

bool same_file(const char *a, const char *b)
{
	struct stat first, second;

	return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
	       first.st_ino == second.st_ino;
}

int map_file(const char *path, struct bytes *bytes)
{
	int fd __close_fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;

	*bytes = (struct bytes){};
	if (fd < 0 || fstat(fd, &status))
		return fail("cannot read %s: %m", path);
	if (!S_ISREG(status.st_mode))
		return fail("cannot read %s: it is not a plain file", path);
	if (!status.st_size)
		return 0;

	bytes->data = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (bytes->data == MAP_FAILED)
		return fail("cannot read %s: %m", path);
	bytes->size = status.st_size;
	return 0;
}

int finish_file(FILE *file, const char *path)
{
	bool lost = ferror(file);

	return fclose(file) || lost ? fail("cannot write %s: %m", path) : 0;
}
