// SPDX-License-Identifier: GPL-2.0
/*
 * Holds the code against the trace. From one address in the trace, the atoms and the code
 * must lead to the next. Each such stretch gives at most one finding, for where it began.
 *
 * Agreement costs time to report, so that is done only for a while after a contradiction.
 */
#include "native.h"

#define NR_WATCHED 32

void fit_contradict(struct native *native)
{
	struct path *path = &native->path;
	bool is_stale = path->origin == path->returns.doubtful;

	if (!path->origin)
		return;
	emit_finding(&native->emitter, is_stale ? FOUND_STALE_RETURN : FOUND_CONTRADICTION,
		     path->origin);
	path->origin = 0;
	path->nr_watched = NR_WATCHED;
	path->watched_ending = FALLS_THROUGH;
}

static bool may_follow_call(const struct native *native, u64 address)
{
	struct instruction before;

	return !native_classify(native, address - INSTRUCTION_SIZE, &before) ||
	       before.ending == CALLS;
}

static void watch(struct native *native, u64 address)
{
	struct path *path = &native->path;
	/* Signal handlers and new threads return elsewhere too, so this alone starts no watch. */
	bool is_stray = path->watched_ending == RETURNS && !may_follow_call(native, address);

	emit_finding(&native->emitter, FOUND_AGREEMENT, path->origin);
	if (is_stray)
		emit_finding(&native->emitter, FOUND_STRAY_RETURN, address);
	path->watched_ending = FALLS_THROUGH;
	path->nr_watched--;
}

void fit_check_target(struct native *native, u64 address)
{
	const struct path *path = &native->path;

	/* One address may correct another, if nothing ran between. */
	if (!path->origin || (path->knows_address && path->address == path->origin))
		return;
	if (path->knows_address && path->address != address)
		fit_contradict(native);
	else if (path->nr_watched)
		watch(native, address);
}

void fit_check_exception(struct native *native, const struct packet *exception)
{
	const struct path *path = &native->path;
	u64 goal = exception->value, reached;
	struct instruction waypoint;

	/* The address in these two can be imprecise. */
	if (!path->origin || exception->exception == EXCEPTION_DEBUG_HALT ||
	    exception->exception == EXCEPTION_SYSTEM_ERROR)
		return;
	if (!path->knows_address || goal < path->address) {
		fit_contradict(native);
		return;
	}
	reached = native_find_waypoint(native, path->address, goal);
	if (reached < goal && native_classify(native, reached, &waypoint) &&
	    waypoint.ending != FALLS_THROUGH)
		fit_contradict(native);
}

void fit_check_source(struct native *native, u64 address, const struct instruction *branch)
{
	const struct path *path = &native->path;

	if (!path->knows_address || address < path->address || branch->waypoint == NO_WAYPOINT)
		fit_contradict(native);
}
