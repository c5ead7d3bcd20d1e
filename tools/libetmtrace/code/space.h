/* SPDX-License-Identifier: GPL-2.0 */
/* An address space: which code a thread finds at each address. */
#ifndef CODE_SPACE_H
#define CODE_SPACE_H

#include "program.h"

/* Code that was linked for @address - @bias. */
struct mapping {
	u64 address;
	struct bytes bytes;
	u64 bias;
	struct program *program;
};

struct space {
	/* In order of address, and apart. */
	LIST(struct mapping) mappings;
	/* Where to look for what is not here; may be NULL. */
	const struct space *below;
	/* Where code is known to be missing; may be NULL. See missing_file_at(). */
	const struct space *missing;
};

/* What an address means. */
struct place {
	/* NULL if no code is there. */
	struct program *program;
	/* As linked. The function's address is too. */
	u64 address;
	/* NULL if it has no name. */
	const struct symbol *function;
};

/* Each hides what was at those addresses. */
void space_add(struct space *space, const struct mapping *mapping);
void space_add_program(struct space *space, struct program *program, u64 bias);
/* Each is as given to --image: FILE, or FILE@ADDRESS. */
int space_add_files(struct space *space, const struct strings *texts);
/* Whether @space itself has anything where @mapping lies. */
bool space_overlaps(const struct space *space, const struct mapping *mapping);

/* These two only read, so that threads may share a space. */
const struct mapping *space_mapping_at(const struct space *space, u64 address);
/* The bytes from @address to the end of its mapping. */
struct bytes space_code_at(const struct space *space, u64 address);

/* It reads the program's symbols, if they have not been read yet. */
struct place space_place_of(const struct space *space, u64 address);
/* Its symbol, or else one of its program's unnamed functions; or NULL. */
const struct symbol *place_bounds(const struct place *place);

/* Whether they have been read. If so, any thread may go on to ask the next. */
bool space_has_symbols_at(const struct space *space, u64 address);
/* Whether both are in one function that is no stub, and @to is not where it begins. */
bool space_stays_in_function(const struct space *space, u64 from, u64 to);

#endif
