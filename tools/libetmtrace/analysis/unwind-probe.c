// SPDX-License-Identifier: GPL-2.0
/*
 * Follows the instruction under a probe. It is not in the trace, since the kernel emulates or moves
 * it. If the kernel is not traced, nor is the probe's exception when it comes right after another.
 */
#include "unwind.h"

static bool classify_at(const struct stack *stack, u64 address, struct instruction *instruction)
{
	struct bytes code = space_code_at(stack->context.space, address);

	if (code.size < INSTRUCTION_SIZE)
		return false;
	*instruction = a64_classify(code.data, false);
	return true;
}

/* As if the instruction at @address had been traced. */
static void pass_instruction(const struct stack_move *at, u64 address, enum ending ending)
{
	struct stack *stack = at->stack;
	struct site site = site_look_up(&at->stacks->analysis->functions, stack->context.space,
					address);
	struct stack_move probed = *at;

	probed.site = &site;
	if (frame_is_interruption(stack_top(stack)))
		exception_resume(&probed);
	branch_follow(&probed);
	stack->last_branch = (struct last_branch){ .end = address + INSTRUCTION_SIZE,
						   .ending = ending };
}

/* Whether the call that the exception on top interrupted would return to @at. */
static bool is_return_address(const struct stack_move *at)
{
	const struct frame *trap = stack_top(at->stack);

	if (trap->interrupted.ending == CALLS)
		return trap->interrupted.end == at->site->address;
	return at->stack->depth > 1 && trap[-1].return_address == at->site->address;
}

/* A signal's handler is all that could be taken for the target. */
static bool may_be_target(const struct stack_move *at, enum ending ending)
{
	if (stack_top(at->stack)->number != EXCEPTION_BREAKPOINT)
		return ending == RETURNS && is_return_address(at);
	return ending != RETURNS || !at->site->is_entry;
}

static bool has_probes(const struct stack_move *at)
{
	return freeze_may_use_probes(&at->stacks->analysis->job->capture->freeze);
}

/* Passes the instruction at @from if it leads by @next to @at: directly, or by a probed return. */
static bool pass_by(const struct stack_move *at, u64 from, enum ending ending, u64 next)
{
	struct instruction instruction;

	if (next == at->site->address) {
		pass_instruction(at, from, ending);
		return true;
	}
	if (!has_probes(at) || ending == CALLS || !is_return_address(at) ||
	    !classify_at(at->stack, next, &instruction) || instruction.ending != RETURNS)
		return false;
	pass_instruction(at, from, ending);
	pass_instruction(at, next, RETURNS);
	return true;
}

static bool may_have_met_probe(const struct stack_move *at, const struct frame *trap)
{
	const struct stack *stack = at->stack;

	if (!stack->context.is_a64 || trap->level != stack->context.level ||
	    at->site->address == trap->return_address)
		return false;
	if (trap->number != EXCEPTION_BREAKPOINT)
		return !trap->level && has_probes(at) && !exception_is_over(at);
	return !trap->level || trap->handler_is_done || stack->last_branch.is_broken;
}

bool probe_pass(const struct stack_move *at)
{
	const struct frame *trap = stack_top(at->stack);
	u64 from = trap->return_address;
	struct instruction instruction;

	if (!may_have_met_probe(at, trap) || !classify_at(at->stack, from, &instruction))
		return false;
	if (instruction.waypoint == INDIRECT)
		return may_be_target(at, instruction.ending) &&
		       pass_by(at, from, instruction.ending, at->site->address);
	if (instruction.waypoint == DIRECT &&
	    pass_by(at, from, instruction.ending, from + instruction.jump))
		return true;
	return !instruction.is_always_taken &&
	       pass_by(at, from, FALLS_THROUGH, from + INSTRUCTION_SIZE);
}
