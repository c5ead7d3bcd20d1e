/* SPDX-License-Identifier: GPL-2.0 */
/* Source lines, from the DWARF in a program or in its debug file. Addresses are as linked. */
#ifndef CODE_LINES_H
#define CODE_LINES_H

#include "program.h"

struct line {
	/* Where the compiler ran; may be NULL. */
	const char *folder;
	const char *file;
	unsigned int number;
};

bool line_at(struct program *program, u64 address, struct line *line);
const char *line_path(const struct line *line);

/* A function in the source that an instruction is in, and where. */
struct source_frame {
	/* Its linkage name, if it was inlined into the next; NULL for the last. */
	const char *inlined;
	/* It has no file if it is not known. */
	struct line line;
};

struct source_frames {
	struct source_frame *at;
	size_t count;
};

/* The innermost first; none if there is no DWARF for it. It is slow. @program may be NULL. */
struct source_frames source_frames_at(struct program *program, u64 address);

/* For the code from @start up to @end. */
typedef void line_fn(void *context, const struct line *line, u64 start, u64 end);
/* Each instruction comes once. */
void lines_visit(struct program *program, line_fn *visit, void *context);
/* Only where statements begin. If they share an address, each gets a byte there. */
void lines_visit_statements(struct program *program, line_fn *visit, void *context);

#endif
