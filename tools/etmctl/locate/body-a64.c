// SPDX-License-Identifier: GPL-2.0
/* Reads a function's A64 code, from first to last. */
#include "code/a64.h"
#include "body.h"

enum flow { FLOW_ON, FLOW_CALL, FLOW_JUMP, FLOW_INDIRECT_JUMP, FLOW_RETURN };

/* ftrace keeps a pointer before each kernel function; its top half is no instruction. */
static bool is_pointer(u64 address, struct bytes bytes)
{
	return address % sizeof(u64) == 0 && bytes.size >= sizeof(u64) &&
	       a64_opcode(bytes.data + INSTRUCTION_SIZE) >> 16 == 0xffff;
}

/* Sets *@target only for a direct branch. */
static enum flow classify(const struct code *code, u64 address, u64 *target)
{
	struct bytes bytes = code_at(code, address);
	struct instruction instruction;

	if (bytes.size < INSTRUCTION_SIZE || is_pointer(address, bytes))
		return FLOW_ON;
	instruction = a64_classify(bytes.data, false);
	if (instruction.ending == RETURNS)
		return FLOW_RETURN;
	if (instruction.waypoint == DIRECT && instruction.ending != FALLS_THROUGH) {
		*target = address + instruction.jump;
		return instruction.ending == CALLS ? FLOW_CALL : FLOW_JUMP;
	}
	return instruction.ending == JUMPS ? FLOW_INDIRECT_JUMP : FLOW_ON;
}

struct body read_a64_body(const struct code *code, const struct symbol *function)
{
	struct bytes whole = code_at(code, function->address);
	struct body body = {};

	for (u64 at = function->address; is_inside(function, at); at += INSTRUCTION_SIZE) {
		u64 target = 0, offset = at - function->address;
		enum flow flow = classify(code, at, &target);
		bool is_tail_call =
			(flow == FLOW_JUMP && !is_inside(function, target)) ||
			(flow == FLOW_INDIRECT_JUMP &&
			 (offset >= whole.size || !a64_is_table_jump(whole.data, offset)));

		if (flow == FLOW_RETURN)
			list_append(&body.returns, at);
		if (flow == FLOW_CALL || is_tail_call)
			body_add_callee(&body, target, is_tail_call);
		if (is_tail_call)
			list_append(&body.tail_calls,
				    (struct tail_call){ .address = at, .target = target });
		body.jumps_to_entry |= flow == FLOW_JUMP && target == function->address;
	}
	return body;
}
