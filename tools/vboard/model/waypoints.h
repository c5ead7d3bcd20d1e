/* SPDX-License-Identifier: GPL-2.0 */
/* Which instructions are waypoints, and of what kind. */
#ifndef MODEL_WAYPOINTS_H
#define MODEL_WAYPOINTS_H

#include "model.h"

enum waypoint {
	WAYPOINT = 1 << 0,
	CONDITIONAL = 1 << 1,
	INDIRECT = 1 << 2,
	LINKS = 1 << 3,
	BARRIER = 1 << 4,
	RETURNS_FROM_EXCEPTION = 1 << 5,
};

/* 0 for any other instruction. */
unsigned int waypoint_kind(struct cpu_instruction instruction);

static inline unsigned int size_of(struct cpu_instruction instruction)
{
	return instruction.set == SET_T32 && !(instruction.opcode >> 16) ? 2 : 4;
}

/* As for BX, bit 0 of such an address means T32. */
static inline uint64_t with_set(uint64_t address, enum isa set)
{
	return address | (set == SET_T32);
}

#endif
