/* SPDX-License-Identifier: GPL-2.0 */
/* What point.c finds for locate.c. */
#ifndef LOCATE_POINT_H
#define LOCATE_POINT_H

#include "locate.h"

struct point {
	/* As linked. It runs at @address + @bias. */
	u64 address;
	u64 bias;
	/* NULL for a number. */
	const struct symbol *symbol;
	/* NULL for a number, and in the kernel. */
	struct program *program;
	/* It is a name with no @FILE, and only the kernel has it. */
	bool is_kernels_by_default;
};

/* @text is NUMBER or SYMBOL[+NUMBER], and is cut up. @file may be NULL. */
int find_point(struct scope *scope, char *text, const char *file, struct point *point);
/* NULL if it is not loaded. */
const struct mapping *mapping_of(const struct scope *scope, const struct program *program);
/* The first loads only its symbols. Each loads once. */
int load_kernel(struct scope *scope);
int load_kernel_text(struct scope *scope);

#endif
