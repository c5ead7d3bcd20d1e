// SPDX-License-Identifier: GPL-2.0
/* A step looks only at its own thread's ranges. A run looks at each thread's, as far as it must. */
#include "replay.h"

static struct stored_range range_at(struct replay *replay, const struct stored_thread *thread,
				    u64 index)
{
	const struct path_block *block = path_store_load(replay->store, thread, index);

	replay->has_failed |= !block;
	return block ? block->ranges.at[index % RANGES_IN_A_BLOCK] :
		       (struct stored_range){ .instructions = 1 };
}

static u64 order_of(struct replay *replay, struct position position)
{
	return range_at(replay, position.thread, position.range).order;
}

u64 replay_address(struct replay *replay, struct position position)
{
	return range_at(replay, position.thread, position.range).start +
	       (u64)position.instruction * INSTRUCTION_SIZE;
}

u32 replay_callers(struct replay *replay, struct position position, u32 depth, u64 *return_address)
{
	const struct path_block *block = path_store_load(replay->store, position.thread,
							 position.range);
	const struct stored_caller *innermost, *caller;

	*return_address = 0;
	replay->has_failed |= !block;
	if (!block)
		return 0;
	innermost = &block->callers.at[block->ranges.at[position.range % RANGES_IN_A_BLOCK].caller];
	for (caller = innermost; caller->depth > depth;)
		caller = &block->callers.at[caller->caller];
	if (caller->depth == depth)
		*return_address = caller->return_address;
	return innermost->depth;
}

/* How many of @thread's ranges came before the one with that @order. */
static u64 ranges_before(struct replay *replay, const struct stored_thread *thread, u64 order)
{
	size_t low = 0, high = thread->blocks.count;
	u64 index;

	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		*(thread->blocks.at[middle].first_order < order ? &low : &high) = middle;
	}
	for (index = (u64)low * RANGES_IN_A_BLOCK; index < thread->nr_ranges; index++)
		if (range_at(replay, thread, index).order >= order)
			break;
	return index;
}

static struct position end_of_range(struct replay *replay, const struct stored_thread *thread,
				    u64 index)
{
	return (struct position){ thread, index, range_at(replay, thread, index).instructions - 1 };
}

struct position replay_position_of(struct replay *replay, const struct stored_thread *thread)
{
	u64 index;

	if (thread == replay->now.thread)
		return replay->now;
	index = ranges_before(replay, thread, order_of(replay, replay->now));
	return index < thread->nr_ranges ? (struct position){ thread, index } :
					   end_of_range(replay, thread, index - 1);
}

static enum stop_reason step(struct replay *replay, struct position *position,
			     enum direction direction)
{
	const struct stored_thread *thread = position->thread;
	struct stored_range range = range_at(replay, thread, position->range);

	if (position->instruction + direction < range.instructions) {
		position->instruction += direction;
		return HAS_STEPPED;
	}
	if (position->range + direction >= thread->nr_ranges)
		return AT_EDGE_OF_TRACE;
	if (direction == FORWARDS) {
		*position = (struct position){ thread, position->range + 1 };
		range = range_at(replay, thread, position->range);
	} else {
		*position = end_of_range(replay, thread, position->range - 1);
	}
	return range.follows_gap ? AFTER_GAP : HAS_STEPPED;
}

enum stop_reason replay_step(struct replay *replay, const struct stored_thread *thread,
			     enum direction direction)
{
	replay->now = replay_position_of(replay, thread);
	return step(replay, &replay->now, direction);
}

/* Moves @position to the first breakpoint from there in its range, or else to the range's edge. */
static bool find_in_range(struct stored_range range, struct position *position,
			  enum direction direction, const struct numbers *breakpoints)
{
	u64 here = position->instruction, edge = direction == FORWARDS ? range.instructions - 1 : 0;
	bool is_found = false;

	list_for_each(address, breakpoints) {
		u64 at = (*address - range.start) / INSTRUCTION_SIZE;

		if (at >= min_t(u64, here, edge) && at <= max_t(u64, here, edge)) {
			edge = at;
			is_found = true;
		}
	}
	position->instruction = edge;
	return is_found;
}

struct run {
	enum direction direction;
	const struct numbers *breakpoints;
	/* The nearest stop so far. */
	struct position stop;
	enum stop_reason reason;
	u64 order;
};

/* From @position, which has not been looked at, and which a step has reached for that @reason. */
static void search(struct replay *replay, struct run *run, struct position position,
		   enum stop_reason reason, bool stops_at_gaps)
{
	while (reason != AT_EDGE_OF_TRACE && !replay->has_failed) {
		struct stored_range range = range_at(replay, position.thread, position.range);
		bool is_gap = stops_at_gaps && reason == AFTER_GAP;

		if (run->direction == FORWARDS ? range.order > run->order :
						 range.order < run->order)
			return;
		if (is_gap || find_in_range(range, &position, run->direction, run->breakpoints)) {
			run->stop = position;
			run->reason = is_gap ? AFTER_GAP : AT_BREAKPOINT;
			run->order = range.order;
			return;
		}
		reason = step(replay, &position, run->direction);
	}
}

static void search_other(struct replay *replay, struct run *run, const struct stored_thread *thread)
{
	u64 before = ranges_before(replay, thread, order_of(replay, replay->now));

	if (run->direction == FORWARDS && before < thread->nr_ranges)
		search(replay, run, (struct position){ thread, before }, HAS_STEPPED, false);
	else if (run->direction == BACKWARDS && before)
		search(replay, run, end_of_range(replay, thread, before - 1), HAS_STEPPED, false);
}

enum stop_reason replay_run(struct replay *replay, const struct stored_thread *thread,
			    bool is_alone, enum direction direction,
			    const struct numbers *breakpoints)
{
	struct run run = { .direction = direction,
			   .breakpoints = breakpoints,
			   .reason = AT_EDGE_OF_TRACE };
	struct position next;
	enum stop_reason reason;

	if (is_alone)
		replay->now = replay_position_of(replay, thread);
	if (direction == FORWARDS)
		run.stop = is_alone ? end_of_range(replay, thread, thread->nr_ranges - 1) :
				      replay->last;
	else
		run.stop = is_alone ? (struct position){ .thread = thread } : replay->first;
	run.order = order_of(replay, run.stop);

	next = replay->now;
	reason = step(replay, &next, direction);
	search(replay, &run, next, reason, true);
	list_for_each(other, &replay->threads)
		if (!is_alone && *other != replay->now.thread)
			search_other(replay, &run, *other);
	replay->now = run.stop;
	return run.reason;
}
