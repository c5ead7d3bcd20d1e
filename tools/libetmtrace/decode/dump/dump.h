/* SPDX-License-Identifier: GPL-2.0 */
/* Shared by the parts that make a capture of bare trace. */
#ifndef DECODE_DUMP_DUMP_H
#define DECODE_DUMP_DUMP_H

#include "decode/decode.h"

/* What it takes to decode a core's trace, besides how its unit was set up. */
struct dump_core {
	/* Each also matches without what comes before its dash. */
	const char *names[16];
	enum protocol protocol;
	const char *core_type;
	struct named_value registers[4];
};

/* cores.c */
int dump_find_core(const char *name, const struct dump_core **core);

/* return-stack.c: for an assembled capture of A64 code. */
bool dump_has_return_stack(const struct capture *capture);

#endif
