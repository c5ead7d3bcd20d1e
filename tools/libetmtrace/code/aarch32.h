/* SPDX-License-Identifier: GPL-2.0 */
/* 32-bit code: what an A32 or T32 instruction does to the flow of control. */
#ifndef CODE_AARCH32_H
#define CODE_AARCH32_H

#include "a64.h"

/* In the first half of a T32 instruction: whether there is a second. */
static inline bool t32_is_wide(const u8 *code)
{
	return code[1] >= 0xe8;
}

/* @code is the whole instruction. It gives only the waypoint and the ending. */
struct instruction aarch32_classify(struct bytes code, enum instruction_set set);
/* Where the direct branch at @address leads. */
u64 aarch32_target(struct bytes code, enum instruction_set set, u64 address);
/* Whether a branch has a condition of its own, as opposed to an IT block's. */
bool aarch32_has_condition(struct bytes code, enum instruction_set set);
/* How many instructions an IT makes conditional; 0 for any other. */
unsigned int t32_it_length(const u8 *code);
/* WFI or WFE. @code begins with an instruction. */
bool aarch32_has_wait(struct bytes code, enum instruction_set set);
/* What an indirect branch with @ending really does, given the A32 instruction @before it. */
enum ending a32_ending_after(const u8 *before, enum ending ending);
/*
 * The slot in the GOT that the linker's stub at @address jumps through, and in *@size the stub's
 * length; or 0 if no stub is there.
 */
u64 a32_slot_of_stub(struct bytes code, u64 address, u64 *size);

#endif
