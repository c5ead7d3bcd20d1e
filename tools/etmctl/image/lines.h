/* SPDX-License-Identifier: GPL-2.0 */
/* Source lines, from the DWARF in a program or in its debug file. Addresses are as linked. */
#ifndef IMAGE_LINES_H
#define IMAGE_LINES_H

#include "program.h"

struct line {
	/* Where the compiler ran; may be NULL. */
	const char *folder;
	const char *file;
	unsigned int number;
};

bool line_at(const struct program *program, u64 address, struct line *line);
const char *line_path(const struct line *line);

/* For the code from @start up to @end. If lines share an address, each gets its instruction. */
typedef void line_fn(void *context, const struct line *line, u64 start, u64 end);
void lines_for_each(const struct program *program, line_fn *visit, void *context);

#endif
