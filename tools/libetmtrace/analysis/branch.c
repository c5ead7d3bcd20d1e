// SPDX-License-Identifier: GPL-2.0
/* Judges A64 branches and return addresses by the code around them. */
#include "branch.h"
#include "decode/freeze-event.h"

#define SVC_0		    0xd4000001
#define MOV_X8_RT_SIGRETURN 0xd2801168
/* Beyond so many functions, a search through tail calls gives up. */
#define MAX_TAIL_CALLS 32

bool has_code_at(const struct space *space, u64 address)
{
	return !(address % INSTRUCTION_SIZE) &&
	       space_code_at(space, address).size >= INSTRUCTION_SIZE;
}

/* 0, which is undefined, if there is no code. */
static u32 opcode_at(const struct space *space, u64 address)
{
	return has_code_at(space, address) ? a64_opcode(space_code_at(space, address).data) : 0;
}

static struct instruction instruction_at(const struct space *space, u64 address)
{
	if (!has_code_at(space, address))
		return (struct instruction){};
	return a64_classify(space_code_at(space, address).data, false);
}

bool follows_call(const struct space *space, u64 address)
{
	return instruction_at(space, address - INSTRUCTION_SIZE).ending == CALLS;
}

bool follows_system_call(const struct space *space, u64 address)
{
	return opcode_at(space, address - INSTRUCTION_SIZE) == SVC_0;
}

bool is_signal_return(const struct space *space, u64 address)
{
	return opcode_at(space, address) == MOV_X8_RT_SIGRETURN &&
	       opcode_at(space, address + INSTRUCTION_SIZE) == SVC_0;
}

/* Where a function is loaded. Its size is 0 if it has no symbol. */
struct span {
	u64 start;
	u64 size;
};

static struct span function_at(const struct space *space, u64 address)
{
	struct place place = space_place_of(space, address);

	if (!place.function)
		return (struct span){};
	return (struct span){
		.start = address - (place.address - place.function->address),
		.size = place.function->size,
	};
}

static bool span_has(struct span span, u64 address)
{
	return address - span.start < span.size;
}

/* Adds the places outside @function that it jumps to. Returns false if they cannot be known. */
static bool add_tail_calls(const struct space *space, struct span function, struct numbers *targets)
{
	for (u64 at = function.start; span_has(function, at); at += INSTRUCTION_SIZE) {
		struct instruction instruction = instruction_at(space, at);
		u64 target = at + instruction.jump;

		if (instruction.ending != JUMPS)
			continue;
		if (instruction.waypoint == INDIRECT)
			return false;
		if (!span_has(function, target) && !numbers_have(targets, target))
			list_append(targets, target);
	}
	return function.size;
}

bool call_may_lead_to(const struct space *space, u64 call, u64 address)
{
	struct instruction instruction = instruction_at(space, call);
	struct numbers targets = {};

	if (instruction.waypoint == INDIRECT)
		return true;

	list_append(&targets, call + instruction.jump);
	for (size_t i = 0; i < targets.count; i++) {
		struct span function = function_at(space, targets.at[i]);

		if (span_has(function, address) || i == MAX_TAIL_CALLS ||
		    !add_tail_calls(space, function, &targets))
			return true;
	}
	return false;
}

void branches_follow(struct recent_branches *recent, const struct event *event)
{
	struct taken_branch *pending = &recent->pending;
	bool has_address = event->type == EVENT_RANGE || event->type == EVENT_EXCEPTION ||
			   event->type == EVENT_NO_CODE;

	if (has_address && pending->ending != FALLS_THROUGH) {
		pending->to = event->start;
		recent->at[recent->count++ % NR_RECENT_BRANCHES] = *pending;
	}
	if (event->type == EVENT_RANGE && event->context.is_a64)
		*pending = (struct taken_branch){
			.from = event->end - INSTRUCTION_SIZE,
			.to = 0,
			.ending = event->ending,
		};
	else if (has_address || breaks_flow(event))
		*pending = (struct taken_branch){};
}

void branches_forget(struct recent_branches *recent)
{
	recent->count = 0;
	recent->pending = (struct taken_branch){};
}

/* Whether it went into code where no compiled branch of its kind goes. */
static bool went_astray(const struct space *space, const struct taken_branch *branch)
{
	struct span function = function_at(space, branch->to);

	if (instruction_at(space, branch->from).waypoint != INDIRECT ||
	    !has_code_at(space, branch->to))
		return false;
	if (branch->ending == RETURNS)
		return !follows_call(space, branch->to) && !is_signal_return(space, branch->to);
	if (!function.size || function.start == branch->to)
		return false;
	if (branch->ending == CALLS)
		return true;
	/* A switch stays in its function, and longjmp() lands after a call. */
	return branch->ending == JUMPS && !span_has(function, branch->from) &&
	       !follows_call(space, branch->to);
}

const struct taken_branch *find_wild_jump(const struct recent_branches *recent,
					  const struct space *space, u64 address, bool is_unfit)
{
	for (u64 age = 0; age < min_t(u64, recent->count, NR_RECENT_BRANCHES); age++) {
		const struct taken_branch *branch =
			&recent->at[(recent->count - 1 - age) % NR_RECENT_BRANCHES];
		bool went_there = !((branch->to ^ address) & TRACED_ADDRESS_BITS);

		if (!age && is_unfit && (went_there || !has_code_at(space, branch->to)))
			return branch;
		if (went_astray(space, branch))
			return branch;
		/* After a sound call or return, the program was still on its way. */
		if (branch->ending != JUMPS)
			break;
	}
	return NULL;
}
