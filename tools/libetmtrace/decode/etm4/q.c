// SPDX-License-Identifier: GPL-2.0
/*
 * A Q element counts instructions, and does not say which way their branches went.
 * It becomes a range only if none but the last is a branch.
 */
#include "native.h"

void q_begin(struct native *native, u32 count)
{
	struct path *path = &native->path;

	path->q_start = path->knows_address && path->knows_context ? path->address : 0;
	path->q_count = count;
	path->has_q = true;
	path_forget_address(path);
}

static bool runs_straight(const struct native *native, u64 start, u64 end)
{
	for (;; start += INSTRUCTION_SIZE) {
		struct instruction waypoint;

		start = native_find_waypoint(native, start, end);
		if (start >= end)
			return start == end;
		if (!native_classify(native, start, &waypoint) || waypoint.ending != FALLS_THROUGH)
			return false;
	}
}

/* Returns false if the instruction before @end cannot have led to @next. */
static bool find_ending(const struct native *native, u64 end, u64 next, enum ending *ending)
{
	struct instruction last;

	if (!native_classify(native, end - INSTRUCTION_SIZE, &last))
		return false;
	*ending = last.ending;
	if (last.waypoint == INDIRECT ||
	    (last.waypoint == DIRECT && next == end - INSTRUCTION_SIZE + last.jump))
		return true;
	*ending = FALLS_THROUGH;
	return next == end && !last.is_always_taken;
}

void q_end(struct native *native, u64 next)
{
	struct path *path = &native->path;
	u64 start = path->q_start, end = start + (u64)path->q_count * INSTRUCTION_SIZE;
	enum ending ending;

	tally_settle(native);
	if (start && start < end && next && runs_straight(native, start, end - INSTRUCTION_SIZE) &&
	    find_ending(native, end, next, &ending)) {
		emit_range(&native->emitter, start, end, path->q_count, ending);
	} else {
		emit_untraced(&native->emitter, start, path->q_count);
	}
	/* No later return may be given a target from before the calls that these hide. */
	path_forget_returns(path);
	path->q_start = 0;
	path->q_count = 0;
	path->has_q = false;
}
