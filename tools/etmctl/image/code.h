/* SPDX-License-Identifier: GPL-2.0 */
/* Runs of code, and the names of the functions in them. */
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
	/* It only chooses which of several functions stands for the name. */
	bool is_resolver;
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

/* kernel.c: the running kernel and its modules. Text needs the symbols first. */
int code_add_kernel_symbols(struct code *code);
int code_add_kernel_text(struct code *code);
bool kernel_addresses_are_hidden(void);

#endif
