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

#endif
