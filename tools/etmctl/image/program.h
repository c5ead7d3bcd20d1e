/* SPDX-License-Identifier: GPL-2.0 */
/* An executable or a library, wherever it is loaded. */
#ifndef IMAGE_PROGRAM_H
#define IMAGE_PROGRAM_H

#include "code.h"

struct program {
	/* As on the machine that was traced. */
	const char *path;
	/* In hexadecimal; NULL if it has none. */
	const char *build_id;
	/* The ELF file, and its separate debug file if it has one. Raw code has neither. */
	struct bytes file;
	struct bytes debug_file;
	/* At the addresses that it was linked for. Use program_code() for the symbols. */
	struct code code;
	bool has_symbols;
	bool is_relocatable;
};

/* @file may be cut short: what is there counts. Fails if it is not an AArch64 ELF file. */
int program_parse(const char *path, struct bytes file, struct program **program);
int program_open(const char *path, struct program **program);
/* Adds the debug file that this machine has for it, if any. */
void program_find_debug_file(struct program *program);
/* Reads the symbols when first called, since most libraries are mapped and never run. */
const struct code *program_code(struct program *program);
/* Segments and symbols that came from no file, such as the kernel's. */
struct program *program_of_code(const char *name, const struct code *code);

/* Where a byte of its code lies in the file, or -1. */
s64 program_offset_of(const struct program *program, u64 address);
/* How far it was moved, if @size bytes from @offset are mapped at @address and hold code. */
bool program_bias_of(const struct program *program, u64 address, u64 size, u64 offset, u64 *bias);

#endif
