/* SPDX-License-Identifier: GPL-2.0 */
/* Our own decoder, for A64 on ETMv4 and ETE without speculation. */
#ifndef DECODE_NATIVE_H
#define DECODE_NATIVE_H

#include "blocks.h"
#include "emitter.h"
#include "path.h"

struct native {
	struct path path;
	struct emitter emitter;
	struct dialect dialect;
	bool has_return_stack;
	struct blocks *blocks;
	bool tallies;
	/* Where and how the last range ended, if the next can go in a tally. Otherwise 0. */
	u64 from;
	enum ending entered_by;
	/* What it met and does not cover, in words, and the first offset not yet reported. */
	const char *obstacle;
	u64 obstacle_offset;
};

/* What it does not cover in @source's registers, in words; or NULL. */
const char *native_obstacle(const struct trace_source *source);
void native_init(struct native *native, const struct emitter *emitter, struct blocks *blocks,
		 bool tallies);
/*
 * Decodes on through the packets of @piece that begin before offset @until.
 * Stops early, for good, when the consumer fails or at an obstacle.
 */
void native_run(struct native *native, const struct piece *piece, u64 until);
/* These two go around each piece's runs. */
void native_enter(struct native *native, const struct piece *piece);
void native_leave(struct native *native, const struct piece *piece);
/* Afterwards the decoder's whole state is its path and its context. */
void native_report_tallies(struct native *native);

static inline bool native_has_stopped(const struct native *native)
{
	return native->emitter.ret || native->obstacle;
}

/* The rest is between native.c and atoms.c. */

/* Takes the atom packet at @at, and perhaps more that begin before @end. Returns where it got. */
const u8 *follow_atoms(struct native *native, const u8 *at, const u8 *end);
/* Before any other event: the consumer must know how the last range ended. */
void tally_settle(struct native *native);
/* Before the thread changes, or the cache is put to other use. */
void tally_report(struct native *native);

bool native_catch_up(struct native *native);
void native_lose_path(struct native *native, u64 address);

/* Before anything that ran. Returns false if the trace is seen to be damaged. */
static inline bool native_resume(struct native *native)
{
	return !(native->path.nr_held | native->path.may_return) || native_catch_up(native);
}

/* @end is the address after it. */
static inline void native_pass_waypoint(struct native *native, const struct instruction *waypoint,
					u64 end, bool taken)
{
	bool is_indirect = taken & (waypoint->waypoint == INDIRECT);
	struct path *path = &native->path;

	if (native->has_return_stack && taken && waypoint->ending == CALLS)
		path_call(path, end);
	path->address = end + (taken & (waypoint->waypoint == DIRECT)) *
				      (s64)(waypoint->jump - INSTRUCTION_SIZE);
	path->knows_address = !is_indirect;
	path->may_return = is_indirect & native->has_return_stack;
}

#endif
