/* SPDX-License-Identifier: GPL-2.0 */
/* An executable or a library, wherever it is loaded. */
#ifndef CODE_PROGRAM_H
#define CODE_PROGRAM_H

#include "code.h"

struct program;

/* Where else a program's symbols may be. It is asked once, when they are first needed. */
struct debug_search {
	void (*find)(const struct debug_search *self, struct program *program);
};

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
	/* As symbols: the functions that no symbol names. Most have "" for a name. */
	struct code unnamed;
	/* As symbols: the places from which 32-bit code is A32, or is T32. */
	struct code mapping_symbols;
	bool has_symbols;
	/* As the file has it: bit 0 means T32. */
	u64 entry;
	/* May be NULL. */
	const struct debug_search *search;
	bool is_relocatable;
	bool is_32_bit;
	/* From its DWARF, once lines.c and inlines.c have needed them. */
	struct lines *lines;
	struct inlines *inlines;
};

/* @file may be cut short: what is there counts. Fails if it is not an Arm ELF file. */
int program_parse(const char *path, struct bytes file, struct program **program);
int program_open(const char *path, struct program **program);
/* Adds the debug file that this machine has for it, if any. */
void program_find_debug_file(struct program *program);
/* Reads the symbols when first called, since most libraries are mapped and never run. */
const struct code *program_code(struct program *program);
/* Where it begins, as linked; or 0, as for most libraries and for NULL. */
u64 program_start(const struct program *program);
/* Segments and symbols that came from no file, such as the kernel's. */
struct program *program_of_code(const char *name, const struct code *code);

/* No two of its instructions are closer together. */
static inline unsigned int program_alignment(const struct program *program)
{
	return program && program->is_32_bit ? THUMB_SIZE : INSTRUCTION_SIZE;
}

/* symbols.c: of any kind of symbol in the program's own file; or 0. */
u64 program_address_of(const struct program *program, const char *name);

/* unnamed.c: the addresses that @resolver takes, which include all that it may choose. */
struct numbers resolver_choices(const struct program *program, const struct symbol *resolver);

/* elf-write.c: a file with @code's symbols and up to MAX_ELF_SEGMENTS; empty if memory is short. */
struct bytes elf_of_code(const struct code *code);
#define MAX_ELF_SEGMENTS 4096

/* Where a byte of its code lies in the file, or -1. */
s64 program_offset_of(const struct program *program, u64 address);
/* How far it was moved, if @size bytes from @offset are mapped at @address and hold code. */
bool program_bias_of(const struct program *program, u64 address, u64 size, u64 offset, u64 *bias);

#endif
