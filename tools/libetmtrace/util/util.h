/* SPDX-License-Identifier: GPL-2.0 */
/* What every file uses: errors, memory, text and files. */
#ifndef UTIL_UTIL_H
#define UTIL_UTIL_H

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "arena.h"

/*
 * Errors. A function that fails says why with fail() and returns its result, which is
 * negative. The message stays with the client, for the outermost caller to show once.
 */
#define FAILED	  (-1)
#define BAD_USAGE (-2)

/* It leaves errno alone. The text is in the current arena, so it outlasts the next error. */
__printf(1, 2) void error_set(const char *format, ...);
const char *error_text(void);
/* Before the arena that may hold it is released. */
void error_forget(void);
/* For a failed malloc(). It allocates nothing, and returns FAILED. */
int fail_for_memory(void);
/* Tells the client of something that does not stop the work. */
__printf(1, 2) void note(const char *format, ...);

#define fail(...)      (error_set(__VA_ARGS__), FAILED)
#define bad_usage(...) (error_set(__VA_ARGS__), BAD_USAGE)
/* Says where the error behind @ret happened. */
#define fail_in(ret, place) (error_set("%s: %s", place, error_text()), (ret))

struct strings {
	const char **at;
	size_t count;
};

struct numbers {
	u64 *at;
	size_t count;
};

bool numbers_have(const struct numbers *numbers, u64 number);

#define NS_PER_SECOND 1000000000ULL

static inline u64 monotonic_time(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

/* Text. What is returned is in the current arena, or is one of the arguments. */
char *copy(const char *text);
__printf(1, 2) char *format(const char *format, ...);
__printf(1, 0) char *format_list(const char *format, va_list args);
const char *join(const struct strings *strings, const char *separator, const char *last_separator);
/* Without the quotes around it, if it has any. */
const char *unquote(const char *text);
/* Writes as \xNN the characters in @also, and any byte that is not printable UTF-8. */
const char *escape(const char *text, const char *also);
const char *unescape(const char *text);
const char *to_hex(const void *data, size_t size);
/* "; did you mean ...?" for the nearest of @names, or "" if none is near. */
const char *suggest(const char *wrong, const struct strings *names, const char *prefix);
/* Decimal unless it starts with 0x. */
int parse_number(const char *text, u64 least, u64 most, u64 *number);
/* The same, with K, M or G. */
int parse_size(const char *text, u64 least, u64 most, u64 *size);
/* As in "0,2-3". */
int parse_cpus(const char *text, struct numbers *cpus);
/* As in "CPU 1" or "CPUs 0,2-3". */
const char *name_cpus(const struct numbers *cpus);

static inline bool same(const char *a, const char *b)
{
	return strcmp(a, b) == 0;
}

static inline bool ends_with(const char *text, const char *suffix)
{
	return strlen(text) >= strlen(suffix) && same(text + strlen(text) - strlen(suffix), suffix);
}

static inline bool starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* As in "1 overflow" or "2 overflows". */
const char *counted(u64 count, const char *one, const char *many);

/* Files. */
struct bytes {
	const u8 *data;
	size_t size;
};

/* The paths that match a shell pattern. */
struct strings find_files(const char *pattern);
bool same_file(const char *a, const char *b);
/* Fails if @path is a device such as a sink, which loses its trace by being opened. */
int refuse_sink_device(const char *path);
/* Returns NULL, with the error set, if it cannot be read. */
FILE *open_text(const char *path);
/* Read-only, until the current arena is released. An empty file gives no bytes. */
int map_file(const char *path, struct bytes *bytes);
/* Only to be read, and then given to munmap(). Returns MAP_FAILED if it fails. */
void *map_descriptor(int fd, size_t size);
/* Closes @file, and fails if anything written to it was lost. */
int finish_file(FILE *file, const char *path);

/* A handler's error is reported with the file's name and the line. @value may be NULL. */
typedef int ini_fn(void *context, const char *section, const char *key, const char *value);
int read_ini(const char *path, ini_fn *handler, void *context);

static inline void close_file(FILE **file)
{
	if (*file)
		fclose(*file);
}

static inline void close_fd(const int *fd)
{
	if (*fd >= 0)
		close(*fd);
}

#define __close_file ATTRIBUTE(cleanup(close_file))
#define __close_fd   ATTRIBUTE(cleanup(close_fd))

#endif
