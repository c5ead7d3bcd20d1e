/* SPDX-License-Identifier: GPL-2.0 */
/* An address space: the code in it, and the names of its functions. */
#ifndef IMAGE_CODE_H
#define IMAGE_CODE_H

#include "util/util.h"

#define INSTRUCTION_SIZE 4

struct segment {
	u64 address;
	struct bytes bytes;
};

struct symbol {
	u64 address;
	/* 0 until code_index() works it out from the next symbol. */
	u64 size;
	const char *name;
	/* For a kernel symbol, its module or "kernel". */
	const char *module;
};

struct code {
	LIST(struct segment) segments;
	LIST(struct symbol) symbols;
};

/* The bytes from @address to the end of its segment. Later segments hide earlier ones. */
struct bytes code_at(const struct code *code, u64 address);
/* Call after adding symbols, and before code_symbol_at(). */
void code_index(struct code *code);
const struct symbol *code_symbol_at(const struct code *code, u64 address);

/* elf.c: a file at the addresses that it was linked for, plus @bias if not NULL. */
int code_add_elf(struct code *code, const char *path, const u64 *bias);
/* The part of a file that a process has mapped at @address. */
int code_add_mapping(struct code *code, const char *path, u64 address, u64 size, u64 offset);
/* As given to --image: FILE, or FILE@ADDRESS. */
int code_add_image(struct code *code, const char *text);

/* kernel.c: the running kernel and its modules. Text needs the symbols first. */
int code_add_kernel_symbols(struct code *code);
int code_add_kernel_text(struct code *code);
bool kernel_addresses_are_hidden(void);

#endif
