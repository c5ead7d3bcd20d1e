// SPDX-License-Identifier: GPL-2.0
/* Files are private, as a trace shows kernel addresses and more, and never replace the user's. */
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>

#include "capture.h"

#define REPLACEMENT ".new"

static const char *path_of(const struct capture_folder *folder, const char *name)
{
	return format("%s/%s", folder->dir, name);
}

int capture_reserve(const char *dir, struct capture_folder *folder)
{
	int marker __close_fd = -1;

	*folder = (struct capture_folder){ dir, !mkdir(dir, 0700) };
	if (!folder->created && errno != EEXIST)
		return fail("cannot create %s: %m; choose another folder with -o", dir);
	if (!access(path_of(folder, SNAPSHOT_FILE), F_OK) ||
	    !access(path_of(folder, "trace.ini"), F_OK)) {
		*folder = (struct capture_folder){};
		return fail(
			"%s already holds a capture; remove it, or choose another folder with -o",
			dir);
	}

	/* Past a limit on file size, fail as on a full disk. */
	signal(SIGXFSZ, SIG_IGN);
	marker = open(path_of(folder, INCOMPLETE_FILE), O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC,
		      0600);
	return marker < 0 ? fail("cannot write to %s: %m; choose another folder with -o", dir) : 0;
}

void capture_abandon(const struct capture_folder *folder)
{
	if (!folder->dir || folder->files.count)
		return;
	unlink(path_of(folder, INCOMPLETE_FILE));
	if (folder->created)
		rmdir(folder->dir);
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
	const char *subfolder_end = strchr(name, '/');

	if (folder_has(folder, name))
		return write_file(path_of(folder, name), O_APPEND, bytes);

	if (subfolder_end)
		mkdir(format("%s/%.*s", folder->dir, (int)(subfolder_end - name), name), 0700);
	if (write_file(path_of(folder, name), O_CREAT | O_EXCL, (struct bytes){}))
		return FAILED;
	list_append(&folder->files, name);
	return write_file(path_of(folder, name), O_APPEND, bytes);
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

int folder_finish(const struct capture_folder *folder)
{
	const char *marker = path_of(folder, INCOMPLETE_FILE);

	return unlink(marker) ? fail("cannot remove %s: %m", marker) : 0;
}

int folder_fail(const struct capture_folder *folder)
{
	return fail("%s; %s", error_text(),
		    folder->files.count ? "the capture is cut short, but what was written decodes" :
					  "nothing was saved");
}
