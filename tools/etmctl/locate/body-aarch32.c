// SPDX-License-Identifier: GPL-2.0
/*
 * Reads a function's A32 or T32 code. Constants lie among its instructions, so this follows
 * every branch from the entry, and reads nothing else.
 */
#include "code/aarch32.h"
#include "body.h"

/* What each halfword has been found to be. */
enum { UNREAD, FIRST_HALF, SECOND_HALF };

struct reader {
	const struct symbol *function;
	struct bytes code;
	enum instruction_set set;
	u8 *halves;
	/* Places that a branch leads to, and that may not have been read. */
	struct numbers pending;
	struct body body;
};

/* The instruction at @offset; empty if it has been read, or is not there. */
static struct bytes take_instruction(struct reader *reader, u64 offset)
{
	u8 *half = &reader->halves[offset / THUMB_SIZE];
	size_t size;

	if (offset + THUMB_SIZE > reader->code.size || *half == FIRST_HALF)
		return (struct bytes){};
	size = reader->set == A32 || t32_is_wide(reader->code.data + offset) ? INSTRUCTION_SIZE :
									       THUMB_SIZE;
	if (offset + size > reader->code.size)
		return (struct bytes){};
	if (*half != UNREAD || (size > THUMB_SIZE && half[1] != UNREAD)) {
		reader->body.doubt = "has constants that cannot be told from its code";
		return (struct bytes){};
	}
	half[0] = FIRST_HALF;
	if (size > THUMB_SIZE)
		half[1] = SECOND_HALF;
	return (struct bytes){ .data = reader->code.data + offset, .size = size };
}

static void take_jump(struct reader *reader, u64 target)
{
	if (target == reader->function->address)
		reader->body.doubt = "branches back to its first instruction";
	else if (is_inside(reader->function, target))
		list_append(&reader->pending, target);
	else
		body_add_callee(&reader->body, target, true);
}

/* Returns whether the next instruction can run after this one. */
static bool take_branch(struct reader *reader, struct bytes code, u64 address, bool in_it_block)
{
	struct instruction instruction = aarch32_classify(code, reader->set);
	bool is_conditional = in_it_block || aarch32_has_condition(code, reader->set);
	u64 target = instruction.waypoint == DIRECT ? aarch32_target(code, reader->set, address) :
						      0;

	if (instruction.ending == FALLS_THROUGH || instruction.ending == CALLS) {
		body_add_callee(&reader->body, target, false);
		return true;
	}
	if (instruction.waypoint == DIRECT)
		take_jump(reader, target);
	else if (instruction.ending != RETURNS)
		reader->body.doubt = "has a computed jump";
	/* A comparator matches it whether it is taken or not. */
	else if (is_conditional)
		reader->body.doubt = "has a conditional return";
	else
		list_append(&reader->body.returns, address);
	return is_conditional;
}

static void read_from(struct reader *reader, u64 address)
{
	unsigned int it_left = 0;

	for (;;) {
		struct bytes code = take_instruction(reader, address - reader->function->address);

		if (!code.size || !take_branch(reader, code, address, it_left))
			return;
		if (it_left)
			it_left--;
		else if (reader->set == T32)
			it_left = t32_it_length(code.data);
		address += code.size;
	}
}

struct body read_aarch32_body(const struct code *code, const struct symbol *function,
			      enum instruction_set set)
{
	struct reader reader = {
		.function = function,
		.code = code_at(code, function->address),
		.set = set,
	};

	reader.code.size = min_t(u64, reader.code.size, function->size);
	reader.halves = alloc(reader.code.size / THUMB_SIZE + 1);
	list_append(&reader.pending, function->address);
	for (size_t i = 0; i < reader.pending.count; i++)
		if (reader.pending.at[i] - function->address < reader.code.size)
			read_from(&reader, reader.pending.at[i]);
	return reader.body;
}
