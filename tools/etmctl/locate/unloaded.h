/* SPDX-License-Identifier: GPL-2.0 */
/* Copies of modules and BPF programs, for those that are gone by the end of a run. */
#ifndef LOCATE_UNLOADED_H
#define LOCATE_UNLOADED_H

#include "code/code.h"

/* It begins as zeros. */
struct loadable_code {
	LIST(struct loadable) all;
};

/* Copies those that are loaded now, and are new. */
void loadable_scan(struct loadable_code *copies);
void loadable_add_bpf(struct loadable_code *copies, const struct symbol *program);
void loadable_end_bpf(struct loadable_code *copies, const struct symbol *program, u64 time);
/*
 * Adds to @kernel those that it lacks. Where two have had one address, neither is kept.
 * Returns the names of those.
 */
struct strings loadable_merge(struct loadable_code *copies, struct code *kernel);

#endif
