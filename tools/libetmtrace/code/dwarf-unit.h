/* SPDX-License-Identifier: GPL-2.0 */
/* What the files that read DWARF share. */
#ifndef CODE_DWARF_UNIT_H
#define CODE_DWARF_UNIT_H

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "program.h"

/* DWARF that nests more deeply is taken to be damaged. */
#define MAX_NESTING 256

/* The compilation unit that has the code at @address; or NULL. */
Dwarf_Die *unit_at(struct program *program, u64 address);
/* Its plain name, if it has no other. */
const char *linkage_name_of(Dwarf_Die *function);

#endif
