/* SPDX-License-Identifier: GPL-2.0 */
/* Runs of code, and the names of the functions in them. */
#ifndef CODE_CODE_H
#define CODE_CODE_H

#include "util/util.h"

#define INSTRUCTION_SIZE 4
#define THUMB_SIZE	 2

enum instruction_set { A64, A32, T32, NR_INSTRUCTION_SETS };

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
	bool is_weak;
	bool is_thumb;
	/* The linker made it, to lead to a function that is far away or in a library. */
	bool is_stub;
	/* It is the stubs' way into the dynamic loader, for each one's first call. */
	bool is_binder;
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
/* How many symbols begin at or before @address. */
size_t code_symbols_up_to(const struct code *code, u64 address);

/* kallsyms.c: adds the symbol on a line of /proc/kallsyms, if it is one of code. */
void code_add_kallsyms_line(struct code *code, const char *line);

static inline bool is_kernel_address(u64 address)
{
	return address >> 63;
}

#endif
