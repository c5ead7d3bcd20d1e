/* SPDX-License-Identifier: GPL-2.0 */
/* From the locations that people write to addresses. */
#ifndef IMAGE_LOCATE_H
#define IMAGE_LOCATE_H

#include "code.h"
#include "config/request.h"

/* Where a bare symbol is looked for: in the program, then in the kernel. */
struct scope {
	/* The program that is about to run, where it is loaded, and its file; or NULL. */
	const struct code *program;
	const char *program_path;
	/* The request is for another machine, so this kernel's symbols are no use. */
	bool elsewhere;
	/* Loaded when first needed. */
	struct code kernel;
};

int locate(struct request *request, struct scope *scope);
/* Finds where @function returns, or fails if those would not be where its call ends. */
int find_returns(const struct code *code, const struct symbol *function, struct numbers *returns);

#endif
