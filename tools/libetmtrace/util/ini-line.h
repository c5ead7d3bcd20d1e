/* SPDX-License-Identifier: GPL-2.0 */
/* An INI file by the line, for formats that need more than read_ini() tells them. */
#ifndef UTIL_INI_LINE_H
#define UTIL_INI_LINE_H

#include "util.h"

/* The strings last only until the handler returns. */
struct ini_line {
	const char *file;
	unsigned int number;
	const char *section;
	/* It is the first under its heading, which may repeat the heading before. */
	bool begins_section;
	/* All of it but the comment. */
	const char *text;
	/* @text, split at its first '=' or ':'. @value is NULL if it has neither. */
	const char *key;
	const char *value;
};

typedef int ini_line_fn(void *context, const struct ini_line *line);
/* Closes @file. It stops at the first error, which gets @name and the line before it. */
int read_ini_lines(FILE *file, const char *name, ini_line_fn *handler, void *context);

#endif
