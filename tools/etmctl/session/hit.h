/* SPDX-License-Identifier: GPL-2.0 */
/* The line in which the driver says what froze the units: "cause=oops cpu=1 pid=...". */
#ifndef SESSION_HIT_H
#define SESSION_HIT_H

#include "capture/freeze.h"

/* 0 if it has none of that name. */
u64 hit_field(const char *line, const char *name);
/* Of @freeze, it keeps only what was awaited. */
void hit_parse(const char *line, struct freeze *freeze);

#endif
