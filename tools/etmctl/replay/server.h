/* SPDX-License-Identifier: GPL-2.0 */
/* `etmctl replay`: a capture as a target for gdb. */
#ifndef REPLAY_SERVER_H
#define REPLAY_SERVER_H

#include "decode/select.h"

/* Answers gdb, on standard input and output, until it goes. */
int replay_serve(struct capture *capture, struct selection *selection);

/* gdb.c */
extern const char unwinder_text[];
/* The commands that give gdb the call stacks. */
const char *gdb_script(void);
/* Runs gdb in etmctl's place, on `etmctl replay` with @own_arguments. Returns only if it fails. */
int gdb_start(const struct strings *own_arguments, char *const *gdb_arguments);

#endif
