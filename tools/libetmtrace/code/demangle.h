/* SPDX-License-Identifier: GPL-2.0 */
/* The names of C++ and Rust functions, as people write them. */
#ifndef CODE_DEMANGLE_H
#define CODE_DEMANGLE_H

#include "util/util.h"

/* As `nm -C` prints it. A name that is not mangled comes back as it is. */
const char *demangle(const char *linkage_name);
/*
 * Whether @text is the linkage name or the demangled one. Blanks do not count, and
 * the parameters may be left out, with or without the template's arguments.
 */
bool is_name_of(const char *text, const char *linkage_name);

#endif
