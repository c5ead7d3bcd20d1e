/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the symbols and DWARF of a program that was stripped. Build IDs must be equal. */
#ifndef CODE_DEBUG_FILE_H
#define CODE_DEBUG_FILE_H

#include "program.h"

/* Looks under @root, an absolute path or NULL, then on this machine, then asks $DEBUGINFOD_URLS. */
const struct debug_search *debug_search_create(const char *root);
/*
 * Returns whether the file at @path is @program or its debug file. If so, the program
 * gets what that file has, or what its debug link leads to.
 */
bool program_take_debug_file(struct program *program, const char *path);
/* NULL if it has none, or is not an ELF file. */
const char *build_id_at(const char *path);

#endif
