/* SPDX-License-Identifier: GPL-2.0 */
/* Where instructions begin and end in an address space, whatever their instruction set. */
#ifndef CODE_INSTRUCTIONS_H
#define CODE_INSTRUCTIONS_H

#include "a64.h"
#include "space.h"

/* By the symbols of a 32-bit program; or else @expected, if that can be. */
enum instruction_set instruction_set_at(const struct space *space, u64 address,
					enum instruction_set expected);
unsigned int instruction_size_at(const struct space *space, enum instruction_set set, u64 address);
/* Where the instruction begins that ends at @end. */
u64 instruction_before(const struct space *space, enum instruction_set set, u64 end);
/* That instruction; or one that is no waypoint, if there is no code. */
struct instruction classify_before(const struct space *space, enum instruction_set set, u64 end);
u64 count_instructions(const struct space *space, enum instruction_set set, u64 start, u64 end);

#endif
