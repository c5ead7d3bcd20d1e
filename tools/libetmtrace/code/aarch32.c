// SPDX-License-Identifier: GPL-2.0
/*
 * Classifies A32 and T32 branches. There is no return instruction, so a return is a branch to the
 * link register, or a load of the PC from the stack.
 */
#include "aarch32.h"

#define A32_NO_CONDITION  0xf
#define A32_ALWAYS	  0xe
#define T32_UNCONDITIONAL 0x5000
#define T32_BLX		  0x4000
#define A32_WFE		  0x0320f002
#define T32_WFE		  0xbf20
#define T32_WIDE_WFE	  0xf3af8002
#define MOV_LR_PC	  0x01a0e00f
#define ADD_LR_PC_0	  0x028fe000
#define LDR_LR_FROM_TABLE 0x079fe10e
#define ADD_IP_PC	  0xe28fc000
#define ADD_IP_IP	  0xe28cc000
#define LDR_PC_IP	  0xe5bcf000
#define IMMEDIATE	  0xfff
#define MAX_STUB_SIZE	  16

struct encoding {
	u32 mask;
	u32 bits;
	enum waypoint waypoint;
	enum ending ending;
};

/* In each table the first match counts, and the last row matches all. */
static const struct encoding a32_unconditional[] = {
	{ 0x0e000000, 0x0a000000, DIRECT, CALLS }, /* blx */
	{ 0x0e500000, 0x08100000, INDIRECT, RETURNS_FROM_EXCEPTION }, /* rfe */
	{},
};

static const struct encoding a32[] = {
	{ 0x0f000000, 0x0b000000, DIRECT, CALLS }, /* bl */
	{ 0x0f000000, 0x0a000000, DIRECT, JUMPS }, /* b */
	{ 0x0ffffff0, 0x012fff30, INDIRECT, CALLS }, /* blx */
	{ 0x0fffffff, 0x012fff1e, INDIRECT, RETURNS }, /* bx lr */
	{ 0x0fffffc0, 0x012fff00, INDIRECT, JUMPS }, /* bx, bxj */
	{ 0x0fffffff, 0x0160006e, INDIRECT, RETURNS_FROM_EXCEPTION }, /* eret */
	{ 0x0e508000, 0x08508000, INDIRECT, RETURNS_FROM_EXCEPTION }, /* ldm ..., {pc}^ */
	{ 0x0e1f8000, 0x081d8000, INDIRECT, RETURNS }, /* ldm sp, {pc} */
	{ 0x0e1fa000, 0x081ba000, INDIRECT, RETURNS }, /* ldm fp, {sp, pc} */
	{ 0x0e108000, 0x08108000, INDIRECT, JUMPS }, /* ldm */
	{ 0x0e5ff000, 0x041df000, INDIRECT, RETURNS }, /* ldr pc, [sp] */
	{ 0x0e50f000, 0x0410f000, INDIRECT, JUMPS }, /* ldr pc, by an immediate */
	{ 0x0e50f010, 0x0610f000, INDIRECT, JUMPS }, /* ldr pc, by a register */
	{ 0x0fffffff, 0x01a0f00e, INDIRECT, RETURNS }, /* mov pc, lr */
	/* Comparisons, hints, multiplies and more lie among the data processing instructions. */
	{ 0x0d800000, 0x01000000, NO_WAYPOINT },
	{ 0x0e000090, 0x00000090, NO_WAYPOINT },
	{ 0x0c10f000, 0x0010f000, INDIRECT, RETURNS_FROM_EXCEPTION }, /* subs pc, movs pc */
	{ 0x0c10f000, 0x0000f000, INDIRECT, JUMPS }, /* add pc, mov pc */
	{},
};

static const struct encoding t32_narrow[] = {
	{ 0xff87, 0x4780, INDIRECT, CALLS }, /* blx */
	{ 0xffff, 0x4770, INDIRECT, RETURNS }, /* bx lr */
	{ 0xffff, 0x46f7, INDIRECT, RETURNS }, /* mov pc, lr */
	{ 0xff00, 0xbd00, INDIRECT, RETURNS }, /* pop {pc} */
	{ 0xff80, 0x4700, INDIRECT, JUMPS }, /* bx */
	{ 0xfd87, 0x4487, INDIRECT, JUMPS }, /* add pc, mov pc */
	{ 0xfe00, 0xde00, NO_WAYPOINT }, /* udf, svc */
	{ 0xf000, 0xd000, DIRECT, JUMPS }, /* b<c> */
	{ 0xf800, 0xe000, DIRECT, JUMPS }, /* b */
	{ 0xf500, 0xb100, DIRECT, JUMPS }, /* cbz, cbnz */
	{},
};

static const struct encoding t32_wide[] = {
	{ 0xf800c000, 0xf000c000, DIRECT, CALLS }, /* bl, blx */
	{ 0xfff0d000, 0xf3d08000, INDIRECT, RETURNS_FROM_EXCEPTION }, /* subs pc, lr */
	{ 0xfff0d000, 0xf3c08000, INDIRECT, JUMPS }, /* bxj */
	{ 0xfb80d000, 0xf3808000, NO_WAYPOINT }, /* barriers, hints, msr */
	{ 0xf800c000, 0xf0008000, DIRECT, JUMPS }, /* b, b<c> */
	{ 0xffd00000, 0xe8100000, INDIRECT, RETURNS_FROM_EXCEPTION }, /* rfedb */
	{ 0xffd00000, 0xe9900000, INDIRECT, RETURNS_FROM_EXCEPTION }, /* rfeia */
	{ 0xfe5f8000, 0xe81d8000, INDIRECT, RETURNS }, /* ldm sp, {pc} */
	{ 0xfe508000, 0xe8108000, INDIRECT, JUMPS }, /* ldm */
	{ 0xff7ff000, 0xf85df000, INDIRECT, RETURNS }, /* ldr pc, [sp] */
	{ 0xff70f000, 0xf850f000, INDIRECT, JUMPS }, /* ldr pc */
	{ 0xfff0ffe0, 0xe8d0f000, INDIRECT, JUMPS }, /* tbb, tbh */
	{},
};

/* A wide T32 instruction has its first half on top. */
static u32 opcode_of(struct bytes code, enum instruction_set set)
{
	u32 first = code.data[0] | code.data[1] << 8;

	if (set == A32)
		return a64_opcode(code.data);
	return code.size > THUMB_SIZE ? first << 16 | a64_opcode(code.data) >> 16 : first;
}

struct instruction aarch32_classify(struct bytes code, enum instruction_set set)
{
	const struct encoding *encoding = code.size > THUMB_SIZE ? t32_wide : t32_narrow;
	u32 opcode = opcode_of(code, set);

	if (set == A32)
		encoding = opcode >> 28 == A32_NO_CONDITION ? a32_unconditional : a32;
	while ((opcode & encoding->mask) != encoding->bits)
		encoding++;
	return (struct instruction){ .waypoint = encoding->waypoint, .ending = encoding->ending };
}

static u32 signed_field(u32 value, unsigned int bits)
{
	return ((value & (BIT(bits) - 1)) ^ BIT(bits - 1)) - BIT(bits - 1);
}

/* In halfwords. */
static u32 t32_narrow_jump(u32 opcode)
{
	if (opcode >> 12 == 0xb)
		return (opcode >> 4 & 0x20) | (opcode >> 3 & 0x1f);
	return signed_field(opcode, opcode >> 12 == 0xd ? 8 : 11);
}

static u32 t32_wide_jump(u32 opcode)
{
	u32 sign = opcode >> 26 & 1, j1 = opcode >> 13 & 1, j2 = opcode >> 11 & 1;
	u32 low = (opcode >> 5 & GENMASK(20, 11)) | (opcode & GENMASK(10, 0));

	if (!(opcode & T32_UNCONDITIONAL))
		return signed_field(sign << 19 | j2 << 18 | j1 << 17 | (low & GENMASK(16, 0)), 20);
	return signed_field(sign << 23 | (j1 == sign) << 22 | (j2 == sign) << 21 | low, 24);
}

u64 aarch32_target(struct bytes code, enum instruction_set set, u64 address)
{
	u32 opcode = opcode_of(code, set), target = address + INSTRUCTION_SIZE;

	if (set == A32) {
		target += INSTRUCTION_SIZE + (signed_field(opcode, 24) << 2);
		return opcode >> 28 == A32_NO_CONDITION ? target + (opcode >> 23 & 2) : target;
	}
	if (code.size == THUMB_SIZE)
		return target + 2 * t32_narrow_jump(opcode);
	target += 2 * t32_wide_jump(opcode);
	return (opcode & T32_UNCONDITIONAL) == T32_BLX ? target & ~3U : target;
}

bool aarch32_has_condition(struct bytes code, enum instruction_set set)
{
	u32 opcode = opcode_of(code, set);

	if (set == A32)
		return opcode >> 28 < A32_ALWAYS;
	if (aarch32_classify(code, set).waypoint != DIRECT)
		return false;
	return code.size == THUMB_SIZE ? opcode >> 12 != 0xe : !(opcode & T32_UNCONDITIONAL);
}

unsigned int t32_it_length(const u8 *code)
{
	return code[1] == 0xbf && (code[0] & 0xf) ? 4 - __ffs64(code[0]) : 0;
}

bool aarch32_has_wait(struct bytes code, enum instruction_set set)
{
	for (size_t at = 0, size; at + THUMB_SIZE <= code.size; at += size) {
		u32 opcode;

		size = set == A32 || t32_is_wide(code.data + at) ? INSTRUCTION_SIZE : THUMB_SIZE;
		if (at + size > code.size)
			break;
		opcode = opcode_of((struct bytes){ .data = code.data + at, .size = size }, set);
		if (set == A32 ? (opcode & 0x0ffffffe) == A32_WFE :
				 (opcode & ~0x10) == T32_WFE || (opcode & ~1) == T32_WIDE_WFE)
			return true;
	}
	return false;
}

enum ending a32_ending_after(const u8 *before, enum ending ending)
{
	u32 opcode = a64_opcode(before) & GENMASK(27, 0);

	/* Before BLX, that was how to call through a register. */
	if (ending == JUMPS && (opcode == MOV_LR_PC || opcode == ADD_LR_PC_0))
		return CALLS;
	/* Linux's vectors go on like this to a handler in another mode. */
	return ending == RETURNS_FROM_EXCEPTION && opcode == LDR_LR_FROM_TABLE ? JUMPS : ending;
}

static u32 rotated_immediate(u32 opcode)
{
	u64 twice = (opcode & 0xff) * 0x100000001ULL;

	return twice >> 2 * FIELD_GET(GENMASK(11, 8), opcode);
}

/* It adds parts of an offset to the PC, in ip, and then loads the PC from there. */
u64 a32_slot_of_stub(struct bytes code, u64 address, u64 *size)
{
	u32 slot = address + 2 * INSTRUCTION_SIZE;

	for (u64 at = 0; at + INSTRUCTION_SIZE <= min_t(u64, code.size, MAX_STUB_SIZE);
	     at += INSTRUCTION_SIZE) {
		u32 opcode = a64_opcode(code.data + at), operation = opcode & ~IMMEDIATE;

		*size = at + INSTRUCTION_SIZE;
		if (at && operation == LDR_PC_IP)
			return slot + (opcode & IMMEDIATE);
		if (operation != (at ? ADD_IP_IP : ADD_IP_PC))
			break;
		slot += rotated_immediate(opcode);
	}
	return 0;
}
