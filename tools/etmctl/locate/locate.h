/* SPDX-License-Identifier: GPL-2.0 */
/* From the locations that people write to addresses. */
#ifndef LOCATE_LOCATE_H
#define LOCATE_LOCATE_H

#include "code/space.h"
#include "location.h"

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

	/* The lowest address that is not a program's, on the machine that the request is for. */
	u64 kernel_start;
	/* Only kernel code is traced, so a library's name is not what is meant. */
	bool kernel_only;
	bool user_only;
	/* A function with an obstacle is no error. */
	bool allows_obstacles;
	/* The request is for another machine, so this kernel's symbols are no use. */
	bool elsewhere;
	/* Loaded when first needed. */
	LIST(struct program *) libraries;
	struct code kernel;
	/* About locations that may not be what was meant. */
	struct strings warnings;
	size_t warnings_told;
};

static inline bool is_in_kernel(const struct scope *scope, u64 address)
{
	return address >= scope->kernel_start;
}

enum location_kind { LOCATE_POINT, LOCATE_SPAN, LOCATE_FUNCTION };

/* @text has no blanks or quotes. Warnings go to @scope, for scope_tell_warnings(). */
int locate(const char *text, enum location_kind kind, struct scope *scope,
	   struct location *location);
void scope_tell_warnings(struct scope *scope);
/* One instruction, wherever its file may be loaded. The kernel's have no program. */
int locate_place(const char *text, struct scope *scope, struct place *place);
/* Whether the text after an @ is a path. A folder, such as kernel/ in Linux's source, is not. */
bool is_file_name(const char *text);

/*
 * returns.c: fills in where @function returns. Fails, and sets the obstacle, if a call ends elsewhere.
 * @set is that of the functions whose symbols do not say.
 */
int find_returns(const struct code *code, const struct symbol *function, enum instruction_set set,
		 struct location *location);

/* exits.c. A call is over once it is at one of these, with its stack pointer back where it began. */
struct exits {
	LIST(struct place) places;
	/* About calls that they do not mark out. */
	struct strings warnings;
};

int find_exits(struct scope *scope, const struct place *entry, struct exits *exits);

/* Fills in scope->libraries, if that has not been done. */
void scope_load_libraries(struct scope *scope);

/* hazards.c: what the program or a library may do that a unit's triggers cannot follow. */
bool may_start_threads(struct scope *scope);
bool may_jump_out_of_calls(struct scope *scope);
/* These two are about the process that runs @program, which may be another than the scope's. */
bool may_long_jump(struct scope *scope, struct program *program);
/* What a C++ handler calls first. Returns false if there is none. */
bool find_catch(struct scope *scope, struct program *program, struct place *place);
bool is_go(struct program *program);

/* libraries.c: the files that @loader would load for @program. None of their code runs. */
struct strings needed_libraries(const char *loader, const char *program);

#endif
