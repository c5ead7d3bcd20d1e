// SPDX-License-Identifier: GPL-2.0
/* Writes to a temporary file beside the one that is wanted, and removes it on any failure. */
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/stat.h>

#include "destination.h"

/* The signal handler needs these. */
static const char *final_path;
/* NULL while output goes straight to where it belongs. */
static char *temporary_path;
static const char *new_folder;

static void remove_temporary(void)
{
	if (temporary_path)
		unlink(temporary_path);
	if (new_folder)
		rmdir(new_folder);
}

static void die_tidily(int number)
{
	remove_temporary();
	signal(number, SIG_DFL);
	raise(number);
}

static void catch_signals(void)
{
	static const int numbers[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		if (signal(numbers[i], die_tidily) == SIG_IGN)
			signal(numbers[i], SIG_IGN);
	/* A write past the limit then fails, like one to a full disk. */
	signal(SIGXFSZ, SIG_IGN);
}

static mode_t usual_mode(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

static int open_temporary(const char *path, mode_t mode)
{
	char target[PATH_MAX];
	int fd;

	/* A link stays one, and what it points to is replaced. */
	final_path = realpath(path, target) ? copy(target) : path;
	temporary_path = format("%.*s.etmctl-XXXXXX", (int)(basename(final_path) - final_path),
				final_path);
	catch_signals();
	fd = mkostemp(temporary_path, O_CLOEXEC);
	if (fd >= 0)
		fchmod(fd, mode);
	return fd;
}

static int open_path(const char *path)
{
	struct stat status, own;

	if (stat(path, &status))
		return open_temporary(path, usual_mode());
	/* As with /dev/stdout, which the shell may have opened to append. */
	if (!fstat(STDOUT_FILENO, &own) && starts_with(path, "/dev/") &&
	    own.st_dev == status.st_dev && own.st_ino == status.st_ino)
		return dup(STDOUT_FILENO);
	if (!S_ISREG(status.st_mode))
		return open(path, O_WRONLY | O_CLOEXEC);
	return access(path, W_OK) ? -1 : open_temporary(path, status.st_mode & 0777);
}

int destination_open(struct writer *out, const char *path)
{
	if (path && refuse_sink_device(path))
		return FAILED;
	out->fd = path ? open_path(path) : STDOUT_FILENO;
	return out->fd < 0 ? fail("cannot write %s: %m", path) : 0;
}

int destination_close(struct writer *out, int ret)
{
	write_flush(out);
	ret = ret ?: write_result(out);
	/* Some file systems tell of a full disk only when a descriptor is closed. */
	if (!ret && temporary_path && (close(out->fd) || rename(temporary_path, final_path)))
		ret = fail("cannot write %s: %m", final_path);
	if (ret)
		remove_temporary();
	temporary_path = NULL;
	return ret;
}

static int is_foreign(const struct dirent *entry)
{
	return entry->d_name[0] != '.' && !same(entry->d_name, "stream") &&
	       !same(entry->d_name, "metadata");
}

int destination_open_folder(struct writer *out, const char *dir)
{
	struct dirent **entries;
	int count, ret;

	if (!mkdir(dir, 0777))
		new_folder = dir;
	else if (errno != EEXIST)
		return fail("cannot make %s: %m", dir);
	count = scandir(dir, &entries, is_foreign, NULL);
	if (count < 0)
		return fail("cannot write in %s: %m", dir);
	for (int i = 0; i < count; i++)
		free(entries[i]);
	free(entries);
	if (count)
		return fail(
			"%s has other files in it, which readers would take for trace; name a new folder",
			dir);
	ret = destination_open(out, format("%s/stream", dir));
	if (ret)
		remove_temporary();
	return ret;
}

int destination_close_folder(struct writer *out, const char *dir, const char *metadata, int ret)
{
	ret = destination_close(out, ret) ?: destination_open(out, format("%s/metadata", dir));
	if (ret)
		return ret;
	write_text(out, metadata);
	return destination_close(out, 0);
}
