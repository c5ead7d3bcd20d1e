// SPDX-License-Identifier: GPL-2.0
/* The short cut through atoms and plain addresses, a route at a time. */
#include <endian.h>

#include "native.h"
#include "routes.h"

/* A route without parts is tried again after so many meetings, as symbols may have been read. */
#define RETRY_AFTER 16
/* The two bits that every atom packet has, in each of four bytes. */
#define ATOM_BITS (FIRST_ATOM_HEADER * 0x01010101ULL)

/* Returns how many of the next bytes are atom packets, and leaves only those in @packets. */
static inline unsigned int read_packets(const u8 *at, u32 *packets)
{
	unsigned int count;
	u32 bytes;

	memcpy(&bytes, at, sizeof(bytes));
	bytes = le32toh(bytes);
	count = __ffs64((~bytes & ATOM_BITS) | BIT(8 * MAX_ROUTE_PACKETS)) / 8;
	*packets = bytes & (BIT(8 * count) - 1);
	return count;
}

/* Returns false if it has no parts, or there is no room for it. */
static ATTRIBUTE(noinline) bool learn(struct blocks *blocks, struct route *slot,
				      struct route_key key)
{
	if (!routes_have_room(blocks))
		return false;
	if (!slot->key.packets) {
		slot->key = key;
		blocks->routes->count++;
	}
	if (slot->runs++ % RETRY_AFTER == 0)
		route_build(blocks, slot);
	return slot->nr_parts;
}

/* An EVENT_RANGES in the making. It is apart from the event to stay in registers. */
struct batch {
	struct range *next;
	u64 time;
	u64 all_instructions;
	u64 all_joined;
	/* Of the range at @next, while it is open; otherwise zeros. */
	u64 start;
	u32 instructions;
	u32 joined;
};

/* It masks instead of testing whether a leg is open, which no predictor can learn. */
static inline void add_leg(struct batch *batch, const struct leg *leg)
{
	u64 start = batch->start | (leg->start & -(u64)!batch->joined);
	u64 kept = -(u64)leg->is_open;

	batch->all_instructions += leg->instructions;
	batch->all_joined += leg->joined;
	batch->instructions += leg->instructions;
	batch->joined += leg->joined;
	batch->next->start = start;
	batch->next->time = batch->time;
	batch->next->end = leg->end;
	batch->next->instructions = batch->instructions;
	batch->next->joined = batch->joined;
	batch->next->last = leg->last;
	batch->next->ending = leg->ending;
	batch->next += !leg->is_open;
	batch->start = start & kept;
	batch->instructions &= kept;
	batch->joined &= kept;
}

static void send_batch(struct emitter *emitter, struct range *first, struct batch batch)
{
	struct range *end = batch.next + !!batch.joined;
	struct event *event = &emitter->event;

	if (end == first)
		return;
	if (end[-1].joined > 1) {
		*end = range_split(end - 1);
		end++;
	}
	event->type = EVENT_RANGES;
	event->ending = end[-1].ending;
	event->ranges = first;
	event->value = end - first;
	event->end = batch.all_instructions;
	event->from = batch.all_joined;
	emitter->ret = emitter->ret ?: emitter->consumer->take(emitter->consumer, event);
	event->from = 0;
}

static inline ATTRIBUTE(always_inline) const u8 *follow(struct native *native, const u8 *at,
							const u8 *end, bool tallies)
{
	struct routes *routes = native->blocks->routes;
	struct emitter *emitter = &native->emitter;
	struct path *path = &native->path;
	struct route_key key = {
		.start = path->address,
		.from = native->from,
		.space = emitter->event.context.space,
		.entered_by = native->entered_by,
		.waits_are_waypoints = native->caps.waits_are_waypoints,
	};
	struct batch batch = { .next = routes->batch, .time = emitter->event.time };

	while (end - at >= MAX_ROUTE_PACKETS + MAX_PLAIN_SIZE) {
		unsigned int count = read_packets(at, &key.packets);
		struct route *route;

		if (!count) {
			const u8 *next = tallies ? parse_plain_timestamp(&path->parser, at) : at;

			if (next == at)
				break;
			at = next;
			continue;
		}
		route = route_slot(routes, &key);
		if (!route->nr_parts && !learn(native->blocks, route, key))
			break;
		if (tallies) {
			if (!route->runs++)
				routes->tallied[routes->nr_tallied++] = route;
			key.from = route->end;
			key.entered_by = route->ending;
		} else {
			const struct leg *leg = routes->legs + route->first_part;
			size_t left = route->nr_parts;

			do
				add_leg(&batch, leg++);
			while (--left);
		}
		at += count;
		/* The bytes come first, as they are at hand long before the route is. */
		if (has_plain_address(at) && !route->next) {
			at = parse_plain_address(&path->parser, at);
			key.start = path->origin = path->parser.addresses[0];
		} else if (route->next) {
			key.start = route->next;
		} else {
			key.start = route->end;
			path->knows_address = false;
			break;
		}
	}
	if (!tallies)
		send_batch(emitter, routes->batch, batch);
	path->address = key.start;
	native->from = key.from;
	native->entered_by = key.entered_by;
	return at;
}

const u8 *follow_routes(struct native *native, const u8 *at, const u8 *end)
{
	if (!routes_have_room(native->blocks))
		native_empty_caches(native);
	/* A copy of the loop for each case spares every route the test. */
	if (native->tallies)
		return follow(native, at, end, true);
	return follow(native, at, at + min_t(ptrdiff_t, end - at, MAX_BATCH_SIZE), false);
}
