// SPDX-License-Identifier: GPL-2.0
/* Sorts instructions by their encodings, as Arm's architecture manual lists them. */
#include "bits.h"
#include "waypoints.h"

#define JUMP   (WAYPOINT | INDIRECT)
#define RESUME (JUMP | RETURNS_FROM_EXCEPTION)

struct pattern {
	uint32_t mask;
	uint32_t value;
	uint8_t kind;
};

/* In each list, the first match counts. */
static const struct pattern a32_unconditional[] = {
	{ 0xfe000000, 0xfa000000, WAYPOINT | LINKS }, /* BLX */
	{ 0xfffffff0, 0xf57ff060, WAYPOINT | BARRIER }, /* ISB */
	{ 0xfe50ffff, 0xf8100a00, RESUME }, /* RFE */
	{},
};

static const struct pattern a32[] = {
	{ 0x0f000000, 0x0a000000, WAYPOINT }, /* B */
	{ 0x0f000000, 0x0b000000, WAYPOINT | LINKS }, /* BL */
	{ 0x0ffffff0, 0x012fff10, JUMP }, /* BX */
	{ 0x0ffffff0, 0x012fff20, JUMP }, /* BXJ */
	{ 0x0ffffff0, 0x012fff30, JUMP | LINKS }, /* BLX */
	{ 0x0fffffff, 0x0160006e, RESUME }, /* ERET */
	{ 0x0fff0fff, 0x0e070f95, WAYPOINT | BARRIER }, /* CP15ISB */
	{ 0x0e508000, 0x08508000, RESUME }, /* LDM with ^ */
	{ 0x0e108000, 0x08108000, JUMP }, /* LDM */
	{ 0x0e000010, 0x06000010, 0 }, /* media */
	{ 0x0c50f000, 0x0410f000, JUMP }, /* LDR */
	{ 0x0e000090, 0x00000090, 0 }, /* multiplies, and other loads and stores */
	{ 0x0d800000, 0x01000000, 0 }, /* comparisons, MSR and hints */
	{ 0x0c10f000, 0x0010f000, RESUME }, /* SUBS, MOVS */
	{ 0x0c00f000, 0x0000f000, JUMP }, /* other data processing */
	{},
};

static const struct pattern t32_narrow[] = {
	{ 0xfe00, 0xde00, 0 }, /* UDF, SVC */
	{ 0xf000, 0xd000, WAYPOINT | CONDITIONAL }, /* B<c> */
	{ 0xf500, 0xb100, WAYPOINT | CONDITIONAL }, /* CBZ, CBNZ */
	{ 0xf800, 0xe000, WAYPOINT }, /* B */
	{ 0xff80, 0x4700, JUMP }, /* BX */
	{ 0xff80, 0x4780, JUMP | LINKS }, /* BLX */
	{ 0xff00, 0xbd00, JUMP }, /* POP */
	{ 0xfd87, 0x4487, JUMP }, /* ADD, MOV */
	{},
};

static const struct pattern t32_wide[] = {
	{ 0xf800c000, 0xf000c000, WAYPOINT | LINKS }, /* BL, BLX */
	{ 0xf800d000, 0xf0009000, WAYPOINT }, /* B */
	{ 0xfff0d000, 0xf3c08000, JUMP }, /* BXJ */
	{ 0xfff0d000, 0xf3d08000, RESUME }, /* SUBS, ERET */
	{ 0xfffffff0, 0xf3bf8f60, WAYPOINT | BARRIER }, /* ISB */
	{ 0xfb80d000, 0xf3808000, 0 }, /* MSR, hints and the like */
	{ 0xf800d000, 0xf0008000, WAYPOINT | CONDITIONAL }, /* B<c> */
	{ 0xffff0fff, 0xee070f95, WAYPOINT | BARRIER }, /* CP15ISB */
	{ 0xfff0ffe0, 0xe8d0f000, JUMP }, /* TBB, TBH */
	{ 0xffd0ffff, 0xe810c000, RESUME }, /* RFEDB */
	{ 0xffd0ffff, 0xe990c000, RESUME }, /* RFEIA */
	{ 0xffd08000, 0xe8908000, JUMP }, /* LDMIA */
	{ 0xffd08000, 0xe9108000, JUMP }, /* LDMDB */
	{ 0xff70f000, 0xf850f000, JUMP }, /* LDR */
	{},
};

static unsigned int look_up(const struct pattern *pattern, uint32_t opcode)
{
	while ((opcode & pattern->mask) != pattern->value)
		pattern++;
	return pattern->kind;
}

static unsigned int a64_kind(uint32_t insn)
{
	if ((insn & 0x7c000000) == 0x14000000) /* B, BL */
		return WAYPOINT | (bit(insn, 31) ? LINKS : 0);
	if ((insn & 0x7c000000) == 0x34000000 || bits(insn, 31, 24) == 0x54) /* CBZ, TBZ, B.cond */
		return WAYPOINT | CONDITIONAL;
	if ((insn & 0xfffff0ff) == 0xd50330df) /* ISB */
		return WAYPOINT | BARRIER;
	if ((insn & 0xffff0000) == 0xd69f0000) /* ERET */
		return RESUME;
	if ((insn & 0xfe9f0000) == 0xd61f0000) /* BR, BLR, RET */
		return JUMP | (bit(insn, 21) ? LINKS : 0);
	return 0;
}

unsigned int waypoint_kind(struct cpu_instruction instruction)
{
	uint32_t opcode = instruction.opcode;
	unsigned int kind;

	if (instruction.set == SET_A64)
		return a64_kind(opcode);
	if (instruction.set == SET_T32)
		kind = look_up(opcode >> 16 ? t32_wide : t32_narrow, opcode);
	else
		kind = look_up(opcode >> 28 == 0xf ? a32_unconditional : a32, opcode);
	return kind && instruction.condition < ALWAYS ? kind | CONDITIONAL : kind;
}

bool is_waypoint(struct cpu_instruction instruction)
{
	return waypoint_kind(instruction);
}

bool synchronises(struct cpu_instruction instruction)
{
	return waypoint_kind(instruction) & (BARRIER | RETURNS_FROM_EXCEPTION);
}
