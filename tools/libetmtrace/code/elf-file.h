/* SPDX-License-Identifier: GPL-2.0 */
/* What the files that read ELF share. */
#ifndef CODE_ELF_FILE_H
#define CODE_ELF_FILE_H

#include <gelf.h>

#include "program.h"

/* NULL if libelf refuses it. Run *@cleanup when done. */
struct Elf *begin_elf(struct bytes file, struct cleanup **cleanup);
/* In hexadecimal; NULL if it has none. */
const char *build_id_of(Elf *elf);
Elf_Scn *find_section(Elf *elf, const char *name, GElf_Shdr *header);

/* symbols.c: the functions and stubs of @file that lie in @program's segments. */
void add_symbols(struct program *program, struct bytes file);
/* stubs.c */
void add_stubs(struct code *code, Elf *elf);
/* unnamed.c: fills in program->unnamed, once the symbols are indexed. */
void add_unnamed(struct program *program);

#endif
