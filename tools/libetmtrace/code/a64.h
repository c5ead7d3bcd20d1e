/* SPDX-License-Identifier: GPL-2.0 */
/* What an A64 instruction does to the flow of control. */
#ifndef CODE_A64_H
#define CODE_A64_H

#include "code.h"

/* How a run of instructions ends. */
enum ATTRIBUTE(packed) ending { FALLS_THROUGH, JUMPS, CALLS, RETURNS, RETURNS_FROM_EXCEPTION };

/* A waypoint is an instruction that trace has an atom for. */
enum waypoint {
	/* Only at the end of the code. */
	NO_WAYPOINT,
	/* Taken or not, where it leads is in the instruction. */
	DIRECT,
	INDIRECT,
};

struct instruction {
	/* From its own address, if it is direct and taken. */
	int jump;
	u8 waypoint;
	/* If it is taken. */
	u8 ending;
	/* It has no condition, and leads elsewhere than to the next instruction. */
	bool is_always_taken;
	bool is_conditional;
	/* Some versions of libopencsd do not know that it is a waypoint. */
	bool is_recent;
};

/* Each @code here has at least one instruction. */
u32 a64_opcode(const u8 *code);
struct instruction a64_classify(const u8 *code, bool waits_are_waypoints);
/* Counts the instructions through the first waypoint, or all if there is none. */
size_t a64_scan(struct bytes code, bool waits_are_waypoints, struct instruction *last);
/* WFI, WFE and their forms with a timeout. */
bool a64_is_wait(const u8 *code);
bool a64_has_wait(struct bytes code);
/* Whether it is an indirect branch that checks its pointer, as RETAA does. */
bool a64_authenticates(const u8 *code);
/* The number of the register that an indirect branch goes by. */
unsigned int a64_branch_register(const u8 *code);

/* a64-data.c */
#define A64_NR_REGISTERS 32

/*
 * The address that an ADR, or the ADD after an ADRP, puts in a register; or 0. Give it
 * a function's instructions in order, with @pages as A64_NR_REGISTERS zeros at first.
 */
u64 a64_address_formed(const u8 *code, u64 address, u64 *pages);
/* Whether the BR at @offset in @function goes by a sum, as for a switch, and not by a pointer. */
bool a64_is_table_jump(const u8 *function, size_t offset);
/*
 * If @function moves to another stack and does not move back, as a switch between coroutines
 * does: the offset of the instruction after the move. Otherwise 0.
 */
size_t a64_find_stack_switch(struct bytes function);

#endif
