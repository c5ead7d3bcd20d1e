/* SPDX-License-Identifier: GPL-2.0 */
/* Single instructions: stepping through a range, and putting one into words. */
#ifndef OUTPUT_INSTRUCTION_H
#define OUTPUT_INSTRUCTION_H

#include "code/lines.h"
#include "output.h"

unsigned int instruction_size(const struct context *context, u64 address);
/* Fails if capstone lacks Arm. Call it before instruction_text(). */
int disassembler_load(void);
/* As in "ldr x0, [x1]". */
const char *instruction_text(const struct context *context, u64 address);
/* As in "main.c:12", with the folder if @in_full. */
const char *format_line(const struct line *line, bool in_full);
/* That of @place, without the folder; or NULL. */
const char *line_text(const struct place *place);
/* With the folder, and for an instruction of inlined code it has the line of that code. */
const char *exact_line_text(const struct place *place);

#endif
