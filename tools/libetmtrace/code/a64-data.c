// SPDX-License-Identifier: GPL-2.0
/* The little that we read from A64 instructions other than branches. */
#include "a64.h"

#define RD	      GENMASK(4, 0)
#define RN	      GENMASK(9, 5)
#define RT2	      GENMASK(14, 10)
#define FRAME_POINTER 29
#define STACK_POINTER 31
#define NR_ARGUMENTS  8
#define PAGE_SHIFT    12

static bool is_add_immediate(u32 opcode)
{
	return (opcode & 0xffc00000) == 0x91000000;
}

u64 a64_address_formed(const u8 *code, u64 address, u64 *pages)
{
	u32 opcode = a64_opcode(code);
	u64 page = pages[FIELD_GET(RN, opcode)];
	s64 offset = (s64)((int)(opcode << 8) >> 13) * 4 + (s64)FIELD_GET(GENMASK(30, 29), opcode);

	if ((opcode & 0x9f000000) == 0x10000000) /* ADR */
		return address + offset;
	if ((opcode & 0x9f000000) == 0x90000000) /* ADRP */
		pages[FIELD_GET(RD, opcode)] = ((address >> PAGE_SHIFT) + offset) << PAGE_SHIFT;
	if (!is_add_immediate(opcode) || !page)
		return 0;
	pages[FIELD_GET(RD, opcode)] = 0;
	return page + FIELD_GET(GENMASK(21, 10), opcode);
}

static bool loads(u32 opcode, unsigned int reg)
{
	bool is_pair = (opcode & 0xfe400000) == 0xa8400000;

	return ((opcode & 0xfec00000) == 0xf8400000 || is_pair) &&
	       (FIELD_GET(RD, opcode) == reg || (is_pair && FIELD_GET(RT2, opcode) == reg));
}

static bool computes(u32 opcode, unsigned int reg)
{
	return ((opcode & 0x1c000000) == 0x10000000 || (opcode & 0x0e000000) == 0x0a000000) &&
	       FIELD_GET(RD, opcode) == reg;
}

bool a64_is_table_jump(const u8 *function, size_t offset)
{
	unsigned int reg = a64_branch_register(function + offset);

	while (offset) {
		u32 opcode;

		offset -= INSTRUCTION_SIZE;
		opcode = a64_opcode(function + offset);
		if (loads(opcode, reg) || a64_classify(function + offset, false).waypoint)
			return false;
		if (computes(opcode, reg))
			return (opcode & 0xff000000) == 0x8b000000; /* ADD of two registers */
	}
	return false;
}

/* Whether @reg, at @offset, is an argument or comes from memory other than this stack. */
static bool comes_from_outside(const u8 *code, size_t offset, unsigned int reg)
{
	while (offset) {
		u32 opcode;

		offset -= INSTRUCTION_SIZE;
		opcode = a64_opcode(code + offset);
		if (loads(opcode, reg))
			return FIELD_GET(RN, opcode) != STACK_POINTER &&
			       FIELD_GET(RN, opcode) != FRAME_POINTER;
		if (computes(opcode, reg))
			return false;
	}
	return reg < NR_ARGUMENTS;
}

size_t a64_find_stack_switch(struct bytes function)
{
	size_t found = 0;

	for (size_t at = 0; at + INSTRUCTION_SIZE <= function.size; at += INSTRUCTION_SIZE) {
		u32 opcode = a64_opcode(function.data + at);

		if ((opcode & ~RN) != 0x9100001f) /* MOV SP, Xn */
			continue;
		if (found || !comes_from_outside(function.data, at, FIELD_GET(RN, opcode)))
			return 0;
		found = at + INSTRUCTION_SIZE;
	}
	return found;
}
