// SPDX-License-Identifier: GPL-2.0
/* From atoms to ranges, or to tallies of them. Nearly all of a decode's time goes here. */
#include "native.h"
#include "routes.h"

void tally_settle(struct native *native)
{
	struct event branch = {
		.type = EVENT_BRANCH,
		.ending = native->entered_by,
		.from = native->from,
	};

	if (native->from)
		emit_event(&native->emitter, &branch, native->emitter.event.context.space);
	native->from = 0;
	native->entered_by = FALLS_THROUGH;
}

void tally_report(struct native *native)
{
	struct blocks *blocks = native->blocks;

	if (blocks->routes)
		routes_pass_runs_on(blocks);
	for (u32 i = 0; i < blocks->nr_tallied; i++) {
		struct block *block = blocks->tallied[i];
		struct event tally = {
			.type = EVENT_TALLY,
			.ending = block->entered_by,
			.start = block->start,
			.end = block_end(block),
			.from = block->from,
			.value = block->runs,
		};

		emit_event(&native->emitter, &tally, block->space);
		block->runs = 0;
	}
	blocks->nr_tallied = 0;
}

void native_empty_caches(struct native *native)
{
	tally_report(native);
	blocks_empty(native->blocks);
}

/* The block at the path's address. Any that were looked up before may be gone. */
static struct block *look_up(struct native *native)
{
	const struct block_key key = {
		.start = native->path.address,
		.space = native->emitter.event.context.space,
		.from = native->from,
		.entered_by = native->entered_by,
		.waits_are_waypoints = native->caps.waits_are_waypoints,
	};

	if (native->blocks->count == native->blocks->capacity)
		native_empty_caches(native);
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
		block_add_runs(native->blocks, block, 1);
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
struct atom_reader {
	u32 atoms;
	const u8 *at;
	const u8 *end;
};

static inline bool has_atom(struct atom_reader *reader)
{
	if (reader->atoms != NO_ATOMS)
		return true;
	if (reader->at >= reader->end || *reader->at < FIRST_ATOM_HEADER)
		return false;
	reader->atoms = atoms_by_header[*reader->at++ - FIRST_ATOM_HEADER];
	return true;
}

/* Runs from @block along the links, and returns the last block, which it has yet to leave. */
static inline ATTRIBUTE(always_inline) struct block *follow_links(struct native *native,
								  struct block *block,
								  struct atom_reader *reader,
								  bool *taken,
								  bool has_return_stack)
{
	for (;;) {
		size_t atom = reader->atoms & 1;
		struct block *next = block->next[atom];

		reader->atoms >>= 1;
		if (report_run(native, block, atom) || !next || !has_atom(reader)) {
			*taken = atom;
			return block;
		}
		if (has_return_stack && block->last.ending == CALLS && atom)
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
static inline void take_target(struct native *native, struct atom_reader *reader)
{
	if (reader->atoms != NO_ATOMS || reader->end - reader->at < MAX_PLAIN_SIZE ||
	    !has_plain_address(reader->at))
		return;
	reader->at = parse_plain_address(&native->path.parser, reader->at);
	path_go_to(&native->path, native->path.parser.addresses[0]);
}

/* Atoms came, with no address or no context to follow them from. */
static void skip_atoms(struct native *native, struct atom_reader *reader)
{
	struct path *path = &native->path;
	u64 count = 0;

	for (; has_atom(reader); reader->atoms = NO_ATOMS)
		count += fls(reader->atoms) - 1;
	emit_skipped(&native->emitter, path->address, count);
	if (path->has_q)
		q_end(native, 0);
	/* By the code, the last branch was indirect, and its target should have come first. */
	if (path->knows_context)
		fit_contradict(native);
	path->origin = 0;
	path->returns.is_stale = native->caps.has_return_stack;
}

const u8 *follow_atoms(struct native *native, u32 atoms, const u8 *at, const u8 *end)
{
	struct atom_reader reader = { .atoms = atoms, .at = at, .end = end };
	struct path *path = &native->path;
	/* Where to link the next block, if it will always be the next. */
	struct block **link = NULL;

	while (!native->emitter.ret && has_atom(&reader) && native_resume(native)) {
		bool may_link = link && native->blocks->count < native->blocks->capacity, taken;
		struct block *block;

		if (!path->knows_address || !path->knows_context) {
			skip_atoms(native, &reader);
			break;
		}
		block = look_up(native);
		if (block->last.waypoint == NO_WAYPOINT) {
			run_out(native, block);
			reader.atoms >>= 1;
			continue;
		}
		if (may_link)
			*link = block;
		/* A copy of the loop for each case spares every atom the test. */
		if (native->caps.has_return_stack)
			block = follow_links(native, block, &reader, &taken, true);
		else
			block = follow_links(native, block, &reader, &taken, false);
		leave_block(native, block, taken);
		link = NULL;
		if (path->knows_address) {
			/* Left without a link, it comes this way each time. */
			if (!taken && block->last.is_always_taken)
				fit_contradict(native);
			else
				link = &block->next[taken];
		} else if (path->nr_watched) {
			path->watched_ending = block->last.ending;
		} else {
			take_target(native, &reader);
		}
	}
	return reader.at;
}
