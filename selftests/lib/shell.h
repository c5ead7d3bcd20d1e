/* SPDX-License-Identifier: GPL-2.0 */
/* Running commands as a user would. */
#ifndef SELFTESTS_SHELL_H
#define SELFTESTS_SHELL_H

#include "util/util.h"

struct result {
	int status;
	/* Both without their last newline. */
	const char *out;
	const char *err;
};

__printf(1, 2) struct result run(const char *format, ...);
/* Returns the output, and fails the case unless the command succeeds. */
__printf(1, 2) const char *sh(const char *format, ...);
struct result as_nobody(const char *command);
__printf(1, 2) _Noreturn void fail_case(const char *format, ...);

/* All that alloc() has given. */
void release_all(void);
/* Moves to a new, empty folder, and returns it. */
const char *enter_scratch(void);
void write_file(const char *path, const char *text);
struct strings split(const char *text, const char *separators);
/* A line of `calls`, less its time and indentation. */
const char *without_time(const char *line);
/* How many lines of @text are @line, those two aside. */
int count_lines(const char *text, const char *line);
/* The number after @label in @text. */
u64 number_after(const char *text, const char *label);
/* A member of a JSON document, by a pointer such as "/cpus/0/sink"; strings come unquoted. */
const char *json_at(const char *text, const char *pointer);
/* The same numbers on every machine. */
unsigned int seeded(unsigned int *seed, unsigned int below);

#endif
