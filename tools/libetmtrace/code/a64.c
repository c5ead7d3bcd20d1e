// SPDX-License-Identifier: GPL-2.0
/* The A64 instructions that trace has an atom for. */
#include <endian.h>

#include "a64.h"

/* Branches, exceptions and system instructions; no other group has a waypoint. */
#define GROUP	     0x1c000000
#define BRANCH_GROUP 0x14000000

#define CONDITIONAL BIT(0)
/* From Armv8.8 on. */
#define RECENT BIT(1)

static const struct encoding {
	u32 mask;
	u32 bits;
	enum waypoint waypoint;
	enum ending ending;
	/* Where a direct branch has its distance, in instructions. */
	u8 offset_shift;
	u8 offset_width;
	u8 flags;
} encodings[] = {
	{ 0xff000010, 0x54000000, DIRECT, JUMPS, 5, 19, CONDITIONAL }, /* B.cond */
	{ 0x7e000000, 0x34000000, DIRECT, JUMPS, 5, 19, CONDITIONAL }, /* CBZ, CBNZ */
	{ 0xfc000000, 0x94000000, DIRECT, CALLS, 0, 26 }, /* BL */
	{ 0xfc000000, 0x14000000, DIRECT, JUMPS, 0, 26 }, /* B */
	{ 0x7e000000, 0x36000000, DIRECT, JUMPS, 5, 14, CONDITIONAL }, /* TBZ, TBNZ */
	{ 0xfffffc1f, 0xd65f0000, INDIRECT, RETURNS }, /* RET */
	{ 0xfffffbff, 0xd65f0bff, INDIRECT, RETURNS }, /* RETAA, RETAB */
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
	{ 0xff000010, 0x54000010, DIRECT, JUMPS, 5, 19, CONDITIONAL | RECENT }, /* BC.cond */
	/* CB<cc>, CBB<cc>, CBH<cc> */
	{ 0x7e000000, 0x74000000, DIRECT, JUMPS, 5, 9, CONDITIONAL | RECENT },
	{ 0xffc0001f, 0x5500001f, INDIRECT, RETURNS, .flags = RECENT }, /* RETAASPPC, RETABSPPC */
	{ 0xfffffbe0, 0xd65f0be0, INDIRECT, RETURNS, .flags = RECENT }, /* RETAASPPCR, RETABSPPCR */
	{ 0xfffffbff, 0xd6ff03e0, INDIRECT, RETURNS_FROM_EXCEPTION, .flags = RECENT }, /* TEXIT */
};

u32 a64_opcode(const u8 *code)
{
	u32 opcode;

	memcpy(&opcode, code, sizeof(opcode));
	return le32toh(opcode);
}

bool a64_is_wait(const u8 *code)
{
	u32 opcode = a64_opcode(code);

	return (opcode & 0xffffffdf) == 0xd503205f || (opcode & 0xffffffc0) == 0xd5031000;
}

bool a64_has_wait(struct bytes code)
{
	for (size_t at = 0; at + INSTRUCTION_SIZE <= code.size; at += INSTRUCTION_SIZE)
		if (a64_is_wait(code.data + at))
			return true;
	return false;
}

static int jump_of(const struct encoding *encoding, u32 opcode)
{
	unsigned int unused = 32 - encoding->offset_width;

	if (!encoding->offset_width)
		return INSTRUCTION_SIZE;
	return ((int)(opcode >> encoding->offset_shift << unused) >> unused) * INSTRUCTION_SIZE;
}

static struct instruction instruction_of(const struct encoding *encoding, u32 opcode)
{
	int jump = jump_of(encoding, opcode);
	/* Some units trace a branch to the next instruction as not taken. */
	bool leads_away = encoding->waypoint == INDIRECT || jump != INSTRUCTION_SIZE;

	return (struct instruction){
		.jump = jump,
		.waypoint = encoding->waypoint,
		.ending = encoding->ending,
		.is_always_taken = leads_away && !(encoding->flags & CONDITIONAL),
		.is_conditional = encoding->flags & CONDITIONAL,
		.is_recent = encoding->flags & RECENT,
	};
}

struct instruction a64_classify(const u8 *code, bool waits_are_waypoints)
{
	u32 opcode = a64_opcode(code);

	for (const struct encoding *e = encodings; e < encodings + ARRAY_SIZE(encodings); e++)
		if ((opcode & e->mask) == e->bits)
			return instruction_of(e, opcode);
	if (waits_are_waypoints && a64_is_wait(code))
		return (struct instruction){ .jump = INSTRUCTION_SIZE, .waypoint = DIRECT };
	return (struct instruction){};
}

size_t a64_scan(struct bytes code, bool waits_are_waypoints, struct instruction *last)
{
	size_t count = 0;

	while (count < code.size / INSTRUCTION_SIZE) {
		const u8 *at = code.data + count++ * INSTRUCTION_SIZE;

		if ((a64_opcode(at) & GROUP) != BRANCH_GROUP)
			continue;
		*last = a64_classify(at, waits_are_waypoints);
		if (last->waypoint != NO_WAYPOINT)
			break;
	}
	return count;
}

unsigned int a64_branch_register(const u8 *code)
{
	return FIELD_GET(GENMASK(9, 5), a64_opcode(code));
}

bool a64_authenticates(const u8 *code)
{
	return a64_classify(code, false).waypoint == INDIRECT && (a64_opcode(code) & BIT(11));
}
