// SPDX-License-Identifier: GPL-2.0
/* The cache of routes: works each out from its blocks, and is emptied when it is full. */
#include <limits.h>

#include "packet.h"
#include "routes.h"

#define MIN_SLOTS 1024UL
/* The table is small until it has been full, since most programs need no more. */
#define FIRST_SLOTS    (64 * 1024UL)
#define MAX_SLOTS      (128 * 1024UL)
#define TRACE_PER_SLOT 128
/* Few share a slot, since each that does costs a mispredicted branch. */
#define SLOTS_PER_ROUTE 3
#define MAX_ATOMS	(MAX_ROUTE_PACKETS * MAX_PACKET_ATOMS)

struct routes *routes_create(size_t trace_size, bool tallies)
{
	struct routes *routes = alloc(sizeof(*routes));
	size_t slots = MIN_SLOTS;

	while (slots < MAX_SLOTS && slots < trace_size / TRACE_PER_SLOT)
		slots *= 2;
	routes->capacity = slots;
	routes->mask = min_t(size_t, slots, FIRST_SLOTS) - 1;
	routes->at = alloc_in_huge_pages(slots * (sizeof(*routes->at) + sizeof(*routes->legs)));
	routes->max_parts = slots * (tallies ? sizeof(*routes->legs) / sizeof(*routes->blocks) : 1);
	routes->legs = (struct leg *)(routes->at + slots);
	if (tallies)
		routes->tallied = alloc(slots / SLOTS_PER_ROUTE * sizeof(*routes->tallied));
	else
		routes->batch = alloc(MAX_BATCH_SIZE * MAX_PACKET_ATOMS * sizeof(*routes->batch));
	return routes;
}

bool routes_have_room(const struct blocks *blocks)
{
	const struct routes *routes = blocks->routes;

	return routes->count < routes->mask / SLOTS_PER_ROUTE &&
	       routes->nr_parts + MAX_ATOMS <= routes->max_parts &&
	       blocks->count + MAX_ATOMS <= blocks->capacity;
}

void routes_empty(struct routes *routes)
{
	memset(routes->at, 0, (routes->mask + 1UL) * sizeof(*routes->at));
	routes->mask = min_t(size_t, 2 * routes->mask + 1, routes->capacity - 1);
	routes->count = 0;
	routes->nr_parts = 0;
}

/* Time is not shared across a wait, so it must be seen where one is. */
static bool has_wait(const struct block *block)
{
	u64 size = block_end(block) - block->start;
	struct bytes code = space_code_at(block->space, block->start);

	return code.size < size || a64_has_wait((struct bytes){ .data = code.data, .size = size });
}

/* Returns false if @block must be a plain range, if only until its function is known. */
static bool fit_for_leg(struct block *block, bool joins)
{
	const struct instruction *last = &block->last;
	u64 end = block_end(block);

	if (block->count > UCHAR_MAX ||
	    (joins && !space_has_symbols_at(block->space, block->start)) || has_wait(block))
		return false;
	block->is_open[false] = joins && !last->is_always_taken &&
				space_stays_in_function(block->space, block->start, end);
	block->is_open[true] = joins && last->waypoint == DIRECT && last->ending != CALLS &&
			       space_stays_in_function(block->space, block->start,
						       end + last->jump - INSTRUCTION_SIZE);
	block->fits_leg = true;
	return true;
}

static void add_to_leg(struct routes *routes, struct route *route, const struct block *block,
		       bool taken)
{
	struct leg *leg = &routes->legs[route->first_part + route->nr_parts];

	if (route->nr_parts && leg[-1].is_open) {
		leg--;
	} else {
		*leg = (struct leg){ .start = block->start };
		route->nr_parts++;
	}
	leg->end = route->end;
	leg->instructions += block->count;
	leg->joined++;
	leg->last = block->count;
	leg->ending = route->ending;
	leg->is_open = block->is_open[taken];
}

/* Returns false at anything but an everyday branch. */
static bool add_atom(struct blocks *blocks, struct route *route, struct block_key *key, bool taken)
{
	struct block *block = key->start ? blocks_at(blocks, key) : NULL;

	if (!block || block->last.waypoint == NO_WAYPOINT ||
	    (!taken && block->last.is_always_taken))
		return false;
	route->end = block_end(block);
	route->ending = taken ? block->last.ending : FALLS_THROUGH;
	route->next = route->end + (taken ? block->last.jump - INSTRUCTION_SIZE : 0);
	if (!route->next)
		return false;
	if (taken && block->last.waypoint == INDIRECT)
		route->next = 0;

	key->start = route->next;
	if (blocks->detail == TALLIES) {
		key->from = route->end;
		key->entered_by = route->ending;
		blocks->routes->blocks[route->first_part + route->nr_parts++] = block;
		return key->from != 0;
	}
	if (!block->fits_leg && !fit_for_leg(block, blocks->detail == JOINED_RANGES))
		return false;
	add_to_leg(blocks->routes, route, block, taken);
	return true;
}

void route_build(struct blocks *blocks, struct route *route)
{
	struct block_key key = {
		.start = route->key.start,
		.space = route->key.space,
		.from = route->key.from,
		.entered_by = route->key.entered_by,
		.waits_are_waypoints = route->key.waits_are_waypoints,
	};

	route->first_part = blocks->routes->nr_parts;
	for (u32 packets = route->key.packets; packets; packets >>= 8) {
		for (u32 atoms = atoms_by_header[(u8)packets - FIRST_ATOM_HEADER];
		     atoms != NO_ATOMS; atoms >>= 1) {
			if (add_atom(blocks, route, &key, atoms & 1))
				continue;
			route->nr_parts = 0;
			return;
		}
	}
	blocks->routes->nr_parts += route->nr_parts;
	route->runs = 0;
}

void routes_pass_runs_on(struct blocks *blocks)
{
	struct routes *routes = blocks->routes;

	for (u32 i = 0; i < routes->nr_tallied; i++) {
		struct route *route = routes->tallied[i];

		for (u32 part = 0; part < route->nr_parts; part++)
			block_add_runs(blocks, routes->blocks[route->first_part + part],
				       route->runs);
		route->runs = 0;
	}
	routes->nr_tallied = 0;
}
