// SPDX-License-Identifier: GPL-2.0
/* Files are private, as a trace shows kernel addresses and more, and never replace the user's. */
#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <sys/stat.h>

#include "folder.h"

#define REPLACEMENT ".new"
/* With less, not even the description and a little trace would fit. */
#define LEAST_ROOM (64 * 1024L)

struct path {
	char text[PATH_MAX];
};

/* What a capture may write, besides its sinks' files and the copies. */
static const char *const own_names[] = {
	EXTRAS_FILE,	   SYMBOLS_FILE,      STACK_FILE,
	"etm+([0-9]).ini", "cpu+([0-9]).ini", "code-+([0-9a-f]).bin",
};

static const char *path_in(struct path *path, const char *dir, const char *name)
{
	snprintf(path->text, sizeof(path->text), "%s/%s", dir, name);
	return path->text;
}

/* It lasts to the end of the enclosing block. */
#define path_of(folder, name) path_in(&(struct path){}, (folder)->dir, name)

static void close_dir(DIR **dir)
{
	if (*dir)
		closedir(*dir);
}

#define __close_dir ATTRIBUTE(cleanup(close_dir))

static bool is_own_name(const char *name, const struct strings *sinks)
{
	for (size_t i = 0; i < ARRAY_SIZE(own_names); i++)
		if (!fnmatch(own_names[i], name, FNM_EXTMATCH))
			return true;
	list_for_each(sink, sinks)
		if (same(name, buffer_file(*sink, false)) || same(name, buffer_file(*sink, true)))
			return true;
	return false;
}

static int check_names(const struct capture_folder *folder, const struct strings *sinks)
{
	DIR *dir __close_dir = opendir(folder->dir);
	const struct dirent *entry;
	struct stat copies;

	if (!access(path_of(folder, SNAPSHOT_FILE), F_OK) ||
	    !access(path_of(folder, "trace.ini"), F_OK))
		return fail(
			"%s already holds a capture; remove it, or choose another folder with -o",
			folder->dir);
	if (!dir)
		return fail("cannot write to %s: %m; choose another folder with -o", folder->dir);

	while ((entry = readdir(dir)))
		if (is_own_name(entry->d_name, sinks) ||
		    (same(entry->d_name, COPIES_DIR) &&
		     (lstat(path_of(folder, COPIES_DIR), &copies) || !S_ISDIR(copies.st_mode))))
			return fail(
				"%s already holds %s, a name that the capture needs; move it, or choose another folder with -o",
				folder->dir, entry->d_name);
	return 0;
}

static size_t first_free_number(const struct capture_folder *folder)
{
	DIR *dir __close_dir = opendir(path_of(folder, COPIES_DIR));
	const struct dirent *entry;
	size_t first = 0;

	while (dir && (entry = readdir(dir))) {
		char *end;
		u32 number = strtoul(entry->d_name, &end, 10);

		if (*end == '-')
			first = max_t(size_t, first, number + 1UL);
	}
	return first;
}

static int make_marker(const struct capture_folder *folder)
{
	int fd __close_fd = open(path_of(folder, INCOMPLETE_FILE),
				 O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);

	if (fd < 0)
		return fail("cannot write to %s: %m; choose another folder with -o", folder->dir);
	errno = posix_fallocate(fd, 0, LEAST_ROOM);
	if (errno || ftruncate(fd, 0))
		return fail(
			"cannot write to %s: %m; free some space, or choose another folder with -o",
			folder->dir);
	return 0;
}

int capture_reserve(const char *dir, const struct strings *sinks, struct capture_folder *folder)
{
	struct capture_folder reserved = { .dir = dir, .created = !mkdir(dir, 0700) };

	*folder = (struct capture_folder){};
	if (!reserved.created && errno != EEXIST)
		return fail("cannot create %s: %m; choose another folder with -o", dir);
	if (check_names(&reserved, sinks))
		return FAILED;

	reserved.programs.first_number = first_free_number(&reserved);
	*folder = reserved;
	return make_marker(folder);
}

void folder_remove(const struct capture_folder *folder)
{
	bool has_copies = false;

	list_for_each(file, &folder->files) {
		unlink(path_of(folder, *file));
		has_copies |= starts_with(*file, COPIES_DIR "/");
	}
	if (has_copies || folder->created)
		rmdir(path_of(folder, COPIES_DIR));
	unlink(path_of(folder, INCOMPLETE_FILE));
	if (folder->created)
		rmdir(folder->dir);
}

/* No trace is written before the description, which ends with that file. */
void capture_abandon(const struct capture_folder *folder)
{
	if (folder->dir && !folder_has(folder, SNAPSHOT_FILE))
		folder_remove(folder);
}

bool folder_has(const struct capture_folder *folder, const char *name)
{
	list_for_each(file, &folder->files)
		if (same(*file, name))
			return true;
	return false;
}

/* Not through stdio: @bytes may map a file that has since shrunk, which write() survives. */
static int write_file(const char *path, int flags, struct bytes bytes)
{
	int fd = open(path, O_WRONLY | O_NOFOLLOW | O_CLOEXEC | flags, 0600);
	ssize_t done = 0;

	if (fd < 0)
		return fail("cannot create %s: %m", path);
	while (bytes.size && (done = write(fd, bytes.data, bytes.size)) > 0) {
		bytes.data += done;
		bytes.size -= done;
	}
	return close(fd) || done < 0 ? fail("cannot write %s: %m", path) : 0;
}

int folder_append(struct capture_folder *folder, const char *name, struct bytes bytes)
{
	const char *path = path_of(folder, name);

	if (!folder_has(folder, name)) {
		if (starts_with(name, COPIES_DIR "/"))
			mkdir(path_of(folder, COPIES_DIR), 0700);
		if (write_file(path, O_CREAT | O_EXCL, (struct bytes){}))
			return FAILED;
		list_append(&folder->files, name);
	}
	return write_file(path, O_APPEND, bytes);
}

int folder_append_whole(struct capture_folder *folder, const char *name, struct bytes bytes)
{
	const char *path = path_of(folder, name);
	struct stat before;

	if (stat(path, &before))
		return fail("cannot write %s: %m", path);
	if (!write_file(path, O_APPEND, bytes))
		return 0;
	return truncate(path, before.st_size) ? fail("cannot write %s: %m", path) : FAILED;
}

int folder_replace(struct capture_folder *folder, const char *name, struct bytes bytes)
{
	const char *next = path_of(folder, REPLACEMENT), *path = path_of(folder, name);
	int ret;

	if (!folder_has(folder, name) && !access(path, F_OK))
		return fail("cannot create %s: %s", path, strerror(EEXIST));
	ret = write_file(next, O_CREAT | O_TRUNC, bytes);
	if (ret || rename(next, path)) {
		ret = fail("cannot write %s: %m", path);
		unlink(next);
	} else if (!folder_has(folder, name)) {
		list_append(&folder->files, name);
	}
	return ret;
}

void folder_drop(struct capture_folder *folder, const char *name)
{
	if (!folder_has(folder, name))
		return;
	unlink(path_of(folder, name));
	folder->files.count--;
}

int folder_finish(const struct capture_folder *folder)
{
	const char *marker = path_of(folder, INCOMPLETE_FILE);

	return unlink(marker) ? fail("cannot remove %s: %m", marker) : 0;
}
