// SPDX-License-Identifier: GPL-2.0
/* The A64 instructions that trace has an atom for. */
#include <endian.h>

#include "blocks.h"

/* Branches, exceptions and system instructions; no other group has a waypoint. */
#define GROUP	     0x1c000000
#define BRANCH_GROUP 0x14000000

static const struct encoding {
	u32 mask;
	u32 bits;
	enum waypoint waypoint;
	enum ending ending;
	/* Where a direct branch has its distance, in instructions. */
	u8 offset_shift;
	u8 offset_width;
} encodings[] = {
	{ 0xff000000, 0x54000000, DIRECT, JUMPS, 5, 19 }, /* B.cond, BC.cond */
	{ 0x7e000000, 0x34000000, DIRECT, JUMPS, 5, 19 }, /* CBZ, CBNZ */
	{ 0xfc000000, 0x94000000, DIRECT, CALLS, 0, 26 }, /* BL */
	{ 0xfc000000, 0x14000000, DIRECT, JUMPS, 0, 26 }, /* B */
	{ 0x7e000000, 0x36000000, DIRECT, JUMPS, 5, 14 }, /* TBZ, TBNZ */
	{ 0x7e000000, 0x74000000, DIRECT, JUMPS, 5, 9 }, /* CB<cc> */
	{ 0xfffffc1f, 0xd65f0000, INDIRECT, RETURNS }, /* RET */
	{ 0xfffffbe0, 0xd65f0be0, INDIRECT, RETURNS }, /* RETAA, RETAASPPCR, and with key B */
	{ 0xffc0001f, 0x5500001f, INDIRECT, RETURNS }, /* RETAASPPC, RETABSPPC */
	{ 0xfffffc1f, 0xd61f0000, INDIRECT, JUMPS }, /* BR */
	{ 0xfffff800, 0xd71f0800, INDIRECT, JUMPS }, /* BRAA, BRAB */
	{ 0xfffff81f, 0xd61f081f, INDIRECT, JUMPS }, /* BRAAZ, BRABZ */
	{ 0xfffffc1f, 0xd63f0000, INDIRECT, CALLS }, /* BLR */
	{ 0xfffff800, 0xd73f0800, INDIRECT, CALLS }, /* BLRAA, BLRAB */
	{ 0xfffff81f, 0xd63f081f, INDIRECT, CALLS }, /* BLRAAZ, BLRABZ */
	{ 0xffffffff, 0xd69f03e0, INDIRECT, RETURNS_FROM_EXCEPTION }, /* ERET */
	{ 0xfffffbff, 0xd69f0bff, INDIRECT, RETURNS_FROM_EXCEPTION }, /* ERETAA, ERETAB */
	{ 0xfffff0ff, 0xd50330df, DIRECT, FALLS_THROUGH }, /* ISB */
	{ 0xffffffe0, 0xd5233060, DIRECT, FALLS_THROUGH }, /* TSTART */
};

static u32 opcode_at(const u8 *code)
{
	u32 opcode;

	memcpy(&opcode, code, sizeof(opcode));
	return le32toh(opcode);
}

bool a64_is_wait(const u8 *code)
{
	u32 opcode = opcode_at(code);

	return (opcode & 0xffffffdf) == 0xd503205f || (opcode & 0xffffffc0) == 0xd5031000;
}

static int jump_of(const struct encoding *encoding, u32 opcode)
{
	unsigned int unused = 32 - encoding->offset_width;

	if (!encoding->offset_width)
		return INSTRUCTION_SIZE;
	return ((int)(opcode >> encoding->offset_shift << unused) >> unused) * INSTRUCTION_SIZE;
}

struct instruction a64_classify(const u8 *code, bool waits_are_waypoints)
{
	u32 opcode = opcode_at(code);

	for (const struct encoding *e = encodings; e < encodings + ARRAY_SIZE(encodings); e++)
		if ((opcode & e->mask) == e->bits)
			return (struct instruction){ jump_of(e, opcode), e->waypoint, e->ending };
	if (waits_are_waypoints && a64_is_wait(code))
		return (struct instruction){ INSTRUCTION_SIZE, DIRECT };
	return (struct instruction){};
}

size_t a64_scan(struct bytes code, bool waits_are_waypoints, struct instruction *last)
{
	size_t count = 0;

	while (count < code.size / INSTRUCTION_SIZE) {
		const u8 *at = code.data + count++ * INSTRUCTION_SIZE;

		if ((opcode_at(at) & GROUP) != BRANCH_GROUP)
			continue;
		*last = a64_classify(at, waits_are_waypoints);
		if (last->waypoint != NO_WAYPOINT)
			break;
	}
	return count;
}
