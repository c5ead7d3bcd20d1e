/* SPDX-License-Identifier: GPL-2.0 */
/* Single instructions: stepping through a range, and putting one into words. */
#ifndef OUTPUT_INSTRUCTION_H
#define OUTPUT_INSTRUCTION_H

#include "output.h"

#define THUMB_SIZE 2

unsigned int instruction_size(const struct context *context, u64 address);
/* Fails if there is no disassembler. Call it before instruction_text(). */
int disassembler_load(void);
/* As in "ldr x0, [x1]". */
const char *instruction_text(const struct context *context, u64 address);
/* As in "main+0x1c". */
const char *place_text(const struct place *place);
/* As in "main.c:12", with the folder if @in_full; or NULL. */
const char *line_text(const struct place *place, bool in_full);

#endif
