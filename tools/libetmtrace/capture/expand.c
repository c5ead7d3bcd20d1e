// SPDX-License-Identifier: GPL-2.0
/* Copies a capture's folder file by file, with its buffers expanded for other tools. */
#include <dirent.h>
#include <sys/stat.h>

#include "folder.h"

static int expand_file(const char *path, struct capture_folder *folder, const char *name)
{
	struct trace_buffer buffer = { .is_compressed = true };
	struct buffer_reader reader;

	if (buffer_map(&buffer, path) || folder_append(folder, name, (struct bytes){}))
		return FAILED;
	reader_open(&reader, &buffer);
	while (reader_next(&reader, 0))
		if (folder_append(folder, name, reader.bytes))
			return FAILED;
	if (reader.fault)
		return fail("cannot expand %s: %s; copy it again, or decode it as it is", path,
			    reader.fault);
	return 0;
}

static int copy_file(const char *dir, const char *name, struct capture_folder *folder)
{
	const char *suffix = strrchr(name, '.'), *path;
	struct bytes bytes;

	if (capture_path(dir, name, &path))
		return FAILED;
	if (strchr(name, '/') || !suffix || !same(suffix, COMPRESSED_SUFFIX))
		return map_file(path, &bytes) ?: folder_append(folder, name, bytes);

	name = format("%.*s", (int)(suffix - name), name);
	return access(format("%s/%s", dir, name), F_OK) ? expand_file(path, folder, name) : 0;
}

/* Those in @dir whose names there begin with @prefix, which is a folder's or is empty. */
static int copy_files(const char *dir, const char *prefix, struct capture_folder *folder)
{
	DIR *entries = opendir(format("%s/%s", dir, prefix));
	const struct dirent *entry;
	struct stat status;
	int ret = 0;

	if (!entries)
		return errno == ENOENT ? 0 : fail("cannot read %s/%s: %m", dir, prefix);
	while (!ret && (entry = readdir(entries))) {
		const char *name = format("%s%s", prefix, entry->d_name);

		if (!fstatat(dirfd(entries), entry->d_name, &status, 0) &&
		    S_ISREG(status.st_mode) && !same(name, INCOMPLETE_FILE))
			ret = copy_file(dir, name, folder);
	}
	closedir(entries);
	return ret;
}

int capture_expand(const char *from, const char *dir)
{
	struct capture_folder folder;
	int ret;

	ret = capture_reserve(dir, &(struct strings){}, &folder) ?: copy_files(from, "", &folder);
	ret = ret ?: copy_files(from, COPIES_DIR "/", &folder);
	if (!ret && access(format("%s/" INCOMPLETE_FILE, from), F_OK))
		ret = folder_finish(&folder);
	if (ret && folder.dir)
		folder_remove(&folder);
	return ret;
}
