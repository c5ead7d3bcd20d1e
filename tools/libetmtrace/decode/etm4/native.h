/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Our own decoder, for A64 on ETMv4 and ETE. Packets pass through speculation.c and
 * transaction.c, where they need to, and follow.c follows those that really happened.
 */
#ifndef DECODE_ETM4_NATIVE_H
#define DECODE_ETM4_NATIVE_H

#include "blocks.h"
#include "decode/emitter.h"
#include "path.h"

/* backlog.c: packets that wait, oldest first. */
struct backlog {
	struct packet *at;
	size_t first;
	size_t end;
	size_t capacity;
};

/* Returns false if it is full. */
bool backlog_add(struct backlog *backlog, const struct packet *packet);

struct speculation {
	struct backlog backlog;
	/* Elements that are neither committed nor cancelled, and how many came before the sync. */
	u64 depth;
	u64 unseen;
	/* The first packet is a committed atom, which a mispredict can still change. */
	bool holds_atom;
	/* Since the sync point: a trace info came, and an element after it was committed. */
	bool has_begun;
	bool has_committed;
};

struct transaction {
	struct backlog backlog;
	bool is_open;
};

struct native {
	struct path path;
	struct emitter emitter;
	struct packet_caps caps;
	struct blocks *blocks;
	bool tallies;
	bool uses_routes;
	/* Bytes since the tallies were reported. */
	size_t untallied;
	/* Where and how the last range ended, if the next can go in a tally. Otherwise 0. */
	u64 from;
	enum ending entered_by;
	struct speculation speculation;
	struct transaction transaction;
	/* Packets may have to wait: the unit speculates, or a transaction is open. */
	bool defers;
	/* It is a worker's, which must not allocate, so a transaction is an obstacle. */
	bool is_worker;
	/* What it met and does not cover, in words, and the first offset not yet reported. */
	const char *unsupported;
	u64 unsupported_offset;
};

void native_init(struct native *native, const struct emitter *emitter, struct blocks *blocks);
/*
 * Decodes on through the packets of @piece that begin before offset @until.
 * Stops early, for good, when the consumer fails or at an obstacle.
 */
void native_run(struct native *native, const struct piece *piece, u64 until);
/* These two go around each piece's runs. */
void native_enter(struct native *native, const struct piece *piece);
void native_leave(struct native *native, const struct piece *piece);
/*
 * Empties the block cache of its counts. Two decoders can be compared only then: unless packets
 * are waiting, the path and the context are all the state that is left.
 */
void native_report_tallies(struct native *native);

static inline bool native_has_stopped(const struct native *native)
{
	return native->emitter.ret || native->unsupported;
}

/* The rest is among the decoder's own files. */

/* speculation.c. Returns false if @packet cannot follow those before it. */
bool speculation_take(struct native *native, const struct packet *packet);
/* Passes on what is certain, and returns how many elements were not. */
u64 speculation_end(struct native *native);

/* transaction.c */
void transaction_take(struct native *native, const struct packet *packet);
/* One that is open has failed. */
void transaction_end(struct native *native);

/* Whether @packet stays true if the instructions around it did not run. */
static inline bool is_independent_of_path(const struct packet *packet)
{
	return packet->type == PACKET_TIMESTAMP || packet->type == PACKET_CYCLES ||
	       packet->type == PACKET_EVENTS || packet->type == PACKET_INSTRUMENTATION;
}

/* q.c */
void q_begin(struct native *native, u32 count);
/* @next is where the trace goes on, or 0 if it does not say. */
void q_end(struct native *native, u64 next);

/* fit.c: holds the code against the trace. */
void fit_contradict(struct native *native);
/* These three come before the path takes @address. */
void fit_check_target(struct native *native, u64 address);
void fit_check_exception(struct native *native, const struct packet *exception);
void fit_check_source(struct native *native, u64 address, const struct instruction *branch);

/* atoms.c: takes @atoms, then perhaps packets from @at that begin before @end. Returns where it got. */
const u8 *follow_atoms(struct native *native, u32 atoms, const u8 *at, const u8 *end);
/* Before any other event: the consumer must know how the last range ended. */
void tally_settle(struct native *native);
/* Before the thread changes, or the cache is put to other use. */
void tally_report(struct native *native);

void native_empty_caches(struct native *native);

/* follow-routes.c: takes packets from @at as far as it can, which may be none. Returns where it got. */
const u8 *follow_routes(struct native *native, const u8 *at, const u8 *end);

/* Whether the path is as follow_routes() needs it, once native_resume() has been called. */
static inline bool can_follow_routes(const struct native *native)
{
	const struct path *path = &native->path;

	return path->knows_address && path->knows_context && !path->nr_watched && !path->has_q &&
	       (native->from || !native->tallies);
}

/* follow.c */
void native_follow(struct native *native, const struct packet *packet);
void native_stop_at(struct native *native, const struct packet *packet, const char *unsupported);
/* Returns false if there is no code at @address. */
bool native_classify(const struct native *native, u64 address, struct instruction *instruction);
/* The first waypoint from @start up to @end; else @end, or where the code ends before that. */
u64 native_find_waypoint(const struct native *native, u64 start, u64 end);
/* No instruction will follow. Reports the times and events that happened all the same. */
void native_report_held(struct native *native, bool is_end);
void native_lose_sync(struct native *native);
void native_report_damage(struct native *native);
bool native_catch_up(struct native *native);
void native_lose_path(struct native *native, u64 address);

/*
 * Before anything that ran: reports the packets that were held for it, and takes a return's
 * target from the return stack if no address came. Returns false if that stack is empty.
 */
static inline bool native_resume(struct native *native)
{
	return !(native->path.nr_held | native->path.may_return) || native_catch_up(native);
}

/*
 * Moves the path past a waypoint that ends at @end. Only an indirect branch that was taken leaves
 * the address unknown. It multiplies instead of testing @taken, which no predictor can learn.
 */
static inline void native_pass_waypoint(struct native *native, const struct instruction *waypoint,
					u64 end, bool taken)
{
	bool is_indirect = taken & (waypoint->waypoint == INDIRECT);
	struct path *path = &native->path;

	if (native->caps.has_return_stack && taken && waypoint->ending == CALLS)
		path_call(path, end);
	path->address = end + (taken & (waypoint->waypoint == DIRECT)) *
				      (s64)(waypoint->jump - INSTRUCTION_SIZE);
	path->knows_address = !is_indirect;
	path->may_return = is_indirect & native->caps.has_return_stack;
}

#endif
