/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A route is what a few atom packets in a row do from one address. Programs take the same ones
 * again and again, and each then costs one look-up instead of a step for each atom.
 */
#ifndef DECODE_ETM4_ROUTES_H
#define DECODE_ETM4_ROUTES_H

#include "blocks.h"

#define MAX_ROUTE_PACKETS 4
#define MAX_PACKET_ATOMS  24
/* The bytes that one EVENT_RANGES comes from, so that a range's counts cannot overflow. */
#define MAX_BATCH_SIZE 2048L

struct route_key {
	u64 start;
	/* As in struct block_key. */
	u64 from;
	const struct space *space;
	/* The packets' bytes, oldest lowest. Never 0. */
	u32 packets;
	u8 entered_by;
	bool waits_are_waypoints;
};

/* A struct range, less its time. */
struct leg {
	u64 start;
	u64 end;
	u32 instructions;
	u8 joined;
	u8 last;
	enum ending ending;
	/* The next range can be joined on. Only a route's last leg can be open. */
	bool is_open;
};

struct route {
	struct route_key key;
	/* Where it leads; or 0 if it ends with an indirect branch that was taken. */
	u64 next;
	/* Of its last range. */
	u64 end;
	/* Since it was last reported, if it is tallied. If it has no parts, how often it was met. */
	u32 runs;
	/* Its parts are blocks if it is tallied, and otherwise legs. */
	u32 first_part;
	/* 0 if its atoms must be followed one by one. */
	u16 nr_parts;
	enum ending ending;
};

/* A cache, for one thread. */
struct routes {
	/* A hash table, with linear probing. */
	struct route *at;
	u32 capacity;
	/* Of the slots in use. */
	u32 mask;
	u32 count;
	union {
		struct block **blocks;
		struct leg *legs;
	};
	u32 nr_parts;
	u32 max_parts;
	/* Those that have runs. */
	struct route **tallied;
	u32 nr_tallied;
	/* Room for an event's ranges, unless they are tallied. */
	struct range *batch;
};

struct routes *routes_create(size_t trace_size, bool tallies);
/* Whether another route, and all the blocks that it may have, can be added. */
bool routes_have_room(const struct blocks *blocks);
void routes_empty(struct routes *routes);
/* Gives @route, whose key is set, its parts if it can have any. There must be room. */
void route_build(struct blocks *blocks, struct route *route);
/* Adds the routes' runs to those of their blocks. */
void routes_pass_runs_on(struct blocks *blocks);

/* Its slot, or else the free one where it belongs, whose key has no packets. */
static inline struct route *route_slot(const struct routes *routes, const struct route_key *key)
{
	u64 mixed = key->start + (key->from << 3) + ((u64)key->packets << 20) + (size_t)key->space;

	for (u32 i = mixed * GOLDEN_RATIO >> 40;; i++) {
		struct route *route = &routes->at[i & routes->mask];
		const struct route_key *held = &route->key;
		u64 difference = (held->start ^ key->start) | (held->from ^ key->from) |
				 ((size_t)held->space ^ (size_t)key->space) |
				 (held->packets ^ key->packets) |
				 (held->entered_by ^ key->entered_by) |
				 (held->waits_are_waypoints ^ key->waits_are_waypoints);

		if (!difference || !held->packets)
			return route;
	}
}

#endif
