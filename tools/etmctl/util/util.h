/* SPDX-License-Identifier: GPL-2.0 */
#ifndef UTIL_UTIL_H
#define UTIL_UTIL_H

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "kernel.h"

/*
 * Errors. A function that fails says why with fail() and returns its result,
 * which is negative; main() prints the message, once.
 */
#define FAILED	  (-1)
#define BAD_USAGE (-2)

__printf(1, 2) void error_set(const char *format, ...);
const char *error_text(void);
/* For the user, on standard error, when the command goes on. */
__printf(1, 2) void note(const char *format, ...);

#define fail(...)      (error_set(__VA_ARGS__), FAILED)
#define bad_usage(...) (error_set(__VA_ARGS__), BAD_USAGE)
/* Says where the error behind @ret happened. */
#define fail_in(ret, place) (error_set("%s: %s", place, error_text()), (ret))

/*
 * Memory. A command is short-lived, so what it allocates is zeroed, never
 * NULL, and its own until alloc_release().
 */
void *alloc(size_t size);
void alloc_release(void);
void *list_grow(void *items, size_t count, size_t size);

#define LIST(type)            \
	struct {              \
		type *at;     \
		size_t count; \
	}

/* Evaluates to a pointer to the new item. Earlier pointers into the list go stale. */
#define list_add(list)                                                           \
	((list)->at = list_grow((list)->at, (list)->count, sizeof(*(list)->at)), \
	 &(list)->at[(list)->count++])
#define list_append(list, ...)                           \
	do {                                             \
		typeof(*(list)->at) added = __VA_ARGS__; \
		*list_add(list) = added;                 \
	} while (0)
#define list_for_each(item, list)                                                                 \
	for (typeof((list)->at + 0) item = (list)->at; item && item < (list)->at + (list)->count; \
	     item++)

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

/* Text. */
char *copy(const char *text);
__printf(1, 2) char *format(const char *format, ...);
__printf(1, 0) char *format_list(const char *format, va_list args);
const char *join(const struct strings *strings, const char *separator, const char *last_separator);
/* Without the quotes around it, if it has any. */
const char *unquote(const char *text);
/* Writes as \xNN the characters in @also, and any byte that is not printable UTF-8. */
const char *escape(const char *text, const char *also);
const char *unescape(const char *text);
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

static inline bool starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Files. */
struct bytes {
	const u8 *data;
	size_t size;
};

/* The paths that match a shell pattern. */
struct strings find_files(const char *pattern);
bool same_file(const char *a, const char *b);
int map_file(const char *path, struct bytes *bytes);
/* Closes @file, and fails if anything written to it was lost. */
int finish_file(FILE *file, const char *path);

/* A handler's error is reported with the file's name and the line. @value may be NULL. */
typedef int ini_fn(void *context, const char *section, const char *key, const char *value);
int read_ini(const char *path, ini_fn *handler, void *context);
int read_ini_stream(FILE *file, const char *name, ini_fn *handler, void *context);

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
