/* SPDX-License-Identifier: GPL-2.0 */
/* The code and symbols of the running kernel and its modules. */
#ifndef LOCATE_KERNEL_H
#define LOCATE_KERNEL_H

#include "code/code.h"

/* Fails if the kernel hides its addresses from us. */
int code_add_kernel_symbols(struct code *code);
/* Only those of modules and BPF programs; none if they are hidden. */
void code_add_module_symbols(struct code *code);
/* For the symbols that @code has already. */
int code_add_kernel_text(struct code *code);
bool kernel_addresses_are_hidden(void);
/* Where programs' addresses end, under a 32-bit kernel that is running. */
u64 running_kernel_start(void);
/* @code has the kernel's text. */
enum instruction_set kernel_instruction_set(const struct code *code);

static inline bool is_32_bit_kernel(u64 kernel_start)
{
	return !(kernel_start >> 32);
}

#endif
