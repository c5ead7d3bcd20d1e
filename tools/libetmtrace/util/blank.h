/* SPDX-License-Identifier: GPL-2.0 */
/* White space, with the kinds that editors hide: no-break spaces and byte order marks. */
#ifndef UTIL_BLANK_H
#define UTIL_BLANK_H

#include "util.h"

/* How many bytes of blanks @text begins with. */
size_t blank_span(const char *text);
/* How many bytes it has before its first blank, or one of the characters in @also. */
size_t word_span(const char *text, const char *also);
/* Cuts the blanks off both ends, in place. */
char *trim(char *text);

#endif
