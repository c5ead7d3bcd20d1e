/* SPDX-License-Identifier: GPL-2.0 */
/* The files that processes map as code, and our copies of them. */
#ifndef PROCESS_MAPPED_FILES_H
#define PROCESS_MAPPED_FILES_H

#include <fnmatch.h>

#include "capture/folder.h"
#include "target.h"

struct mapped_file;

struct mapped_files {
	/* Where the copies go. */
	struct capture_folder *folder;
	LIST(struct mapped_file *) known;
	struct program *vdso;
	/* That of 32-bit processes on a 64-bit kernel. */
	struct program *vdso_32;
	/* Why some could not be had. */
	struct strings problems;
};

/*
 * Opens the file that @pid mapped at @time, in nanoseconds of CLOCK_MONOTONIC. NULL if there
 * is none, or it has changed since. A file that is known costs no memory.
 */
struct mapped_file *area_file(struct mapped_files *files, pid_t pid, const struct area *area,
			      u64 time);
/* Copies @file, which may be NULL, the first time. Returns NULL if @area has no program. */
struct program *area_program(struct mapped_files *files, struct mapped_file *file,
			     const struct area *area, u64 *bias);

/* Makes a program of code that had no file, and puts it in the folder. NULL if that fails. */
struct program *keep_generated(struct mapped_files *files, const struct code *code);
/* A plain file, as @pid sees it if it is still there. Returns -1, with errno, if there is none. */
int open_file_of(pid_t pid, const char *path);
/* It is told once, at the end of the run. */
__printf(2, 3) void add_problem(struct mapped_files *files, const char *format, ...);

/* A compiler maps its dump as code, only so that recorders learn of it. */
static inline bool area_is_jitdump(const struct area *area)
{
	return !fnmatch("*/jit-[0-9]*.dump", area->path, 0);
}

/* As opposed to anonymous memory, or the vDSO. */
static inline bool area_is_file(const struct area *area)
{
	return area->path[0] == '/' && area->path[1] != '/';
}

#endif
