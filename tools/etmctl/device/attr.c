// SPDX-License-Identifier: GPL-2.0
/* Reads and writes sysfs files. It is the only user of libsysfs. */
#include <fcntl.h>
#include <sysfs/libsysfs.h>

#include "attr.h"

const char *sys_path(const char *path)
{
	return format("%s/%s", getenv(SYSFS_PATH_ENV) ?: SYSFS_MNT_PATH, path);
}

bool attr_exists(const char *dir, const char *name)
{
	return !access(format("%s/%s", dir, name), F_OK);
}

static void close_attribute(struct sysfs_attribute **attribute)
{
	int error = errno;

	if (*attribute)
		sysfs_close_attribute(*attribute);
	errno = error;
}

#define __close_attribute ATTRIBUTE(cleanup(close_attribute))

static int attr_fail(const char *verb, const char *path)
{
	return fail("cannot %s %s: %m%s", verb, path,
		    errno == EACCES && geteuid() ? "; run etmctl as root" : "");
}

char *attr_read(const char *dir, const char *name)
{
	const char *path = format("%s/%s", dir, name);
	struct sysfs_attribute *attribute __close_attribute = sysfs_open_attribute(path);
	int length;

	if (!attribute || sysfs_read_attribute(attribute)) {
		attr_fail("read", path);
		return NULL;
	}
	length = attribute->len;
	if (length && attribute->value[length - 1] == '\n')
		length--;
	return format("%.*s", length, length ? attribute->value : "");
}

int attr_read_number(const char *dir, const char *name, u64 *number)
{
	const char *text = attr_read(dir, name);

	if (!text)
		return FAILED;
	return parse_number(text, 0, ~0ULL, number) ? fail_in(FAILED, format("%s/%s", dir, name)) :
						      0;
}

u64 attr_number_or(const char *dir, const char *name, u64 otherwise)
{
	u64 number;

	return attr_read_number(dir, name, &number) ? otherwise : number;
}

int attr_write(const char *dir, const char *name, const char *value)
{
	const char *path = format("%s/%s", dir, name);
	struct sysfs_attribute *attribute __close_attribute = sysfs_open_attribute(path);

	/* Otherwise libsysfs reads first, gives up if that fails, and skips what looks unchanged. */
	if (attribute)
		attribute->method &= ~SYSFS_METHOD_SHOW;
	if (!attribute || sysfs_write_attribute(attribute, value, strlen(value)))
		return attr_fail("write", path);
	return 0;
}

int attr_open(const char *dir, const char *name, int *fd)
{
	const char *path = format("%s/%s", dir, name);

	*fd = open(path, O_RDONLY | O_CLOEXEC);
	return *fd < 0 ? attr_fail("read", path) : 0;
}

u64 attr_reread(int fd)
{
	char text[sizeof("0xffffffffffffffff")] = "";

	return pread(fd, text, sizeof(text) - 1, 0) > 0 ? strtoull(text, NULL, 0) : 0;
}

struct strings attr_links(const char *dir)
{
	struct dlist *links = sysfs_open_link_list(dir);
	struct strings names = {};
	char *name;

	if (!links)
		return names;
	dlist_for_each_data(links, name, char)
		list_append(&names, copy(name));
	sysfs_close_list(links);
	return names;
}
