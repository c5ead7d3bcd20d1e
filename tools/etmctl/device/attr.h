/* SPDX-License-Identifier: GPL-2.0 */
/* sysfs, through libsysfs. A failure leaves errno set, as well as a message. */
#ifndef DEVICE_ATTR_H
#define DEVICE_ATTR_H

#include "util/util.h"

/* @path under /sys, or under $SYSFS_PATH. */
const char *sys_path(const char *path);
bool attr_exists(const char *dir, const char *name);
/* Without its newline; NULL on failure. */
char *attr_read(const char *dir, const char *name);
int attr_read_number(const char *dir, const char *name, u64 *number);
/* For what is only nice to know. */
u64 attr_number_or(const char *dir, const char *name, u64 otherwise);
int attr_write(const char *dir, const char *name, const char *value);
/* For a number that is read over and over. The second allocates nothing, and gives 0 if it fails. */
int attr_open(const char *dir, const char *name, int *fd);
u64 attr_reread(int fd);
/* The names of the links in @dir. */
struct strings attr_links(const char *dir);

#endif
