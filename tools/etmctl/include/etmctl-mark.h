/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * etmctl_mark(NAME, A, B) puts a named event with two integers on the timeline of
 * a running `etmctl record`. It needs no library and no privilege, leaves errno
 * alone, and has no effect if nothing is recording. It costs four system calls.
 *
 * The mark is the name of an empty file, which is mapped as code for an instant:
 * the kernel tells the recorder of every such mapping, with its time and thread.
 */
#ifndef ETMCTL_MARK_H
#define ETMCTL_MARK_H

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define ETMCTL_MARK_PREFIX "etmctl-mark "
/* A longer name is cut to this many bytes. */
#define ETMCTL_MARK_NAME_MAX 180

/* By another name, so as not to depend on _GNU_SOURCE. */
int etmctl_memfd_create(const char *name, unsigned int flags) __asm__("memfd_create");

/* Returns 0, or an errno value if the mark could not be made. */
static inline int etmctl_mark(const char *name, long long a, long long b)
{
	const unsigned int close_on_exec = 1;
	int saved = errno, error = 0, fd;
	char text[250];
	void *page;

	snprintf(text, sizeof(text), ETMCTL_MARK_PREFIX "%lld %lld %.*s", a, b,
		 ETMCTL_MARK_NAME_MAX, name);
	fd = etmctl_memfd_create(text, close_on_exec);
	page = fd < 0 ? MAP_FAILED : mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, fd, 0);
	if (page == MAP_FAILED)
		error = errno;
	else
		munmap(page, 1);
	if (fd >= 0)
		close(fd);
	errno = saved;
	return error;
}

#endif
