// SPDX-License-Identifier: GPL-2.0
/* From atoms to ranges, or to tallies of them. Nearly all of a decode's time goes here. */
#include "native.h"

void tally_settle(struct native *native)
{
	struct event branch = { EVENT_BRANCH, native->entered_by, .from = native->from };

	if (native->from)
		emit_event(&native->emitter, &branch, native->emitter.event.context.space);
	native->from = 0;
	native->entered_by = FALLS_THROUGH;
}

void tally_report(struct native *native)
{
	struct blocks *blocks = native->blocks;

	for (u32 i = 0; i < blocks->nr_tallied; i++) {
		struct block *block = blocks->tallied[i];
		struct event tally = { EVENT_TALLY,	 block->entered_by, block->start,
				       block_end(block), block->from,	    block->runs };

		emit_event(&native->emitter, &tally, block->space);
		block->runs = 0;
	}
	blocks->nr_tallied = 0;
}

/* The block at the path's address. Any that were looked up before may be gone. */
static struct block *look_up(struct native *native)
{
	const struct block_key key = { native->path.address, native->emitter.event.context.space,
				       native->from, native->entered_by,
				       native->dialect.waits_are_waypoints };

	if (native->blocks->count == native->blocks->capacity) {
		tally_report(native);
		blocks_empty(native->blocks);
	}
	return blocks_at(native->blocks, &key);
}

static enum ending ending_of(const struct block *block, bool taken)
{
	return block->last.ending * taken;
}

static inline int report_run(struct native *native, struct block *block, bool taken)
{
	struct emitter *emitter = &native->emitter;
	struct event *event = &emitter->event;

	if (block->from) {
		if (!block->runs++)
			native->blocks->tallied[native->blocks->nr_tallied++] = block;
		return 0;
	}
	event->type = EVENT_RANGE;
	event->ending = ending_of(block, taken);
	event->start = block->start;
	event->end = block_end(block);
	event->value = block->count;
	emitter->ret = emitter->ret ?: emitter->consumer->take(emitter->consumer, event);
	return emitter->ret;
}

static inline void leave_block(struct native *native, const struct block *block, bool taken)
{
	native_pass_waypoint(native, &block->last, block_end(block), taken);
	if (native->tallies) {
		native->from = block_end(block);
		native->entered_by = ending_of(block, taken);
	}
}

/* Where the atoms are taken from. */
struct supply {
	u32 atoms;
	const u8 *at;
	const u8 *end;
};

static inline bool has_atom(struct supply *supply)
{
	if (supply->atoms != NO_ATOMS)
		return true;
	if (supply->at >= supply->end || *supply->at < FIRST_ATOM_HEADER)
		return false;
	supply->atoms = atoms_by_header[*supply->at++ - FIRST_ATOM_HEADER];
	return true;
}

/* Runs from @block along the links, and returns the last block, which it has yet to leave. */
static inline struct block *follow_links(struct native *native, struct block *block,
					 struct supply *supply, bool *taken)
{
	for (;;) {
		struct block *next;

		*taken = supply->atoms & 1;
		supply->atoms >>= 1;
		next = block->next[*taken];
		if (report_run(native, block, *taken) || !next || !has_atom(supply))
			return block;
		if (native->has_return_stack && ending_of(block, *taken) == CALLS)
			path_call(&native->path, block_end(block));
		block = next;
	}
}

/* Uses up an atom on a block that runs off the end of the code. */
static void run_out(struct native *native, const struct block *block)
{
	tally_settle(native);
	if (block->count)
		emit_range(&native->emitter, block->start, block_end(block), block->count,
			   FALLS_THROUGH);
	native_lose_path(native, block_end(block));
}

/* Most indirect branches are followed by a plain address, and then by more atoms. */
static inline void take_target(struct native *native, struct supply *supply)
{
	const u8 *next;

	if (supply->atoms != NO_ATOMS || supply->end - supply->at < MAX_ADDRESS_SIZE)
		return;
	next = parse_plain_address(&native->path.parser, supply->at);
	if (next != supply->at)
		path_go_to(&native->path, native->path.parser.addresses[0]);
	supply->at = next;
}

const u8 *follow_atoms(struct native *native, const u8 *at, const u8 *end)
{
	struct supply supply = { NO_ATOMS, at, end };
	struct path *path = &native->path;
	/* Where to link the next block, if it will always be the next. */
	struct block **link = NULL;

	while (!native->emitter.ret && has_atom(&supply) && native_resume(native) &&
	       path->knows_address && path->knows_context) {
		bool may_link = link && native->blocks->count < native->blocks->capacity, taken;
		struct block *block = look_up(native);

		if (block->last.waypoint == NO_WAYPOINT) {
			run_out(native, block);
			supply.atoms >>= 1;
			continue;
		}
		if (may_link)
			*link = block;
		block = follow_links(native, block, &supply, &taken);
		leave_block(native, block, taken);
		link = path->knows_address ? &block->next[taken] : NULL;
		if (!link)
			take_target(native, &supply);
	}
	return supply.at;
}
