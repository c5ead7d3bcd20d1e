/* SPDX-License-Identifier: GPL-2.0 */
/* From the locations that people write to addresses. */
#ifndef IMAGE_LOCATE_H
#define IMAGE_LOCATE_H

#include "config/request.h"
#include "space.h"

/* Where a bare symbol is looked for: in the program, its libraries, then the kernel. */
struct scope {
	/* The process to be traced, if there is one: its executable, and what it has loaded. */
	struct program *program;
	struct space space;
	/* Set if the process has not run yet: its dynamic loader knows what it will load. */
	const char *loader;
	bool may_load_more;
	/* What locations named but it has not loaded, so that their addresses are not right yet. */
	struct strings awaited;

	/* Only kernel code is traced, so a library's name is not what is meant. */
	bool kernel_only;
	/* The request is for another machine, so this kernel's symbols are no use. */
	bool elsewhere;
	/* Loaded when first needed. */
	LIST(struct program *) libraries;
	struct code kernel;
};

int locate(struct request *request, struct scope *scope);
/* One instruction, wherever its file may be loaded. The kernel's have no program. */
int locate_place(const char *text, struct scope *scope, struct place *place);

/* returns.c: where @function returns. Fails if those would not be where its call ends. */
int find_returns(const struct code *code, const struct symbol *function, struct numbers *returns);

/* libraries.c: the files that @loader would load for @program. None of their code runs. */
struct strings needed_libraries(const char *loader, const char *program);

#endif
