// SPDX-License-Identifier: GPL-2.0
/* Takes our decoder through a source's bytes, and ends what waits when the trace breaks off. */
#include "native.h"

/* In bytes: so many cannot overflow a count of runs. */
#define MAX_UNTALLIED (32UL << 20)

void native_init(struct native *native, const struct emitter *emitter, struct blocks *blocks)
{
	const struct trace_source *source = emitter->event.context.source;

	*native = (struct native){
		.emitter = *emitter,
		.caps = packet_caps_of(source),
		.blocks = blocks,
		.tallies = blocks->detail == TALLIES,
	};
	native->defers = native->caps.max_depth;
	/* With a return stack, the same atoms can lead anywhere. */
	native->uses_routes = blocks->routes && !native->caps.has_return_stack;
}

/* Nothing more will come of what waits. Returns how many elements were left speculative. */
static u64 end_deferral(struct native *native)
{
	u64 uncommitted = speculation_end(native);

	transaction_end(native);
	if (native->path.has_q && !native->unsupported)
		q_end(native, 0);
	return uncommitted;
}

/* The trace stops, for @reason. PACKET_NOTHING stands for the end of the bytes. */
static void break_off(struct native *native, enum packet_type reason)
{
	u64 uncommitted = end_deferral(native);

	if (native->unsupported)
		return;
	if (reason == PACKET_BAD) {
		native_report_damage(native);
		return;
	}
	native_report_held(native, reason == PACKET_NOTHING);
	native_lose_sync(native);
	if (reason == PACKET_OVERFLOW)
		emit(&native->emitter, EVENT_OVERFLOW, 0, 0);
	else if (uncommitted)
		emit_unknown_path(&native->emitter, EVENT_UNCOMMITTED, 0, uncommitted);
}

static void take_packet(struct native *native, const struct packet *packet)
{
	if (packet->type == PACKET_NOTHING)
		return;
	if (packet->type == PACKET_BAD || packet->type == PACKET_OVERFLOW ||
	    packet->type == PACKET_DISCARD)
		break_off(native, packet->type);
	else if (!native->caps.max_depth)
		transaction_take(native, packet);
	else if (!speculation_take(native, packet))
		break_off(native, PACKET_BAD);

	/* Damage can also show in a packet that has waited. */
	if (native->defers && native->path.parser.sync != IN_SYNC) {
		end_deferral(native);
		native_lose_sync(native);
	}
}

/* Returns where it got. */
static const u8 *take_atoms(struct native *native, const u8 *at, const u8 *end)
{
	const u8 *next;

	if (!native->uses_routes)
		return follow_atoms(native, NO_ATOMS, at, end);
	native_resume(native);
	next = can_follow_routes(native) ? follow_routes(native, at, end) : at;
	return next != at ? next : follow_atoms(native, NO_ATOMS, at, at + 1);
}

void native_run(struct native *native, const struct piece *piece, u64 until)
{
	struct parser *parser = &native->path.parser;
	const u8 *end = piece->data + (until - piece->offset);

	while (parser->position < until && !native_has_stopped(native)) {
		const u8 *at = piece->data + (parser->position - piece->offset);
		struct packet packet;

		if (*at >= FIRST_ATOM_HEADER && parser->sync == IN_SYNC && !native->defers) {
			parser->position += take_atoms(native, at, end) - at;
			continue;
		}
		parse_packet(parser, &native->caps, piece, &packet);
		take_packet(native, &packet);
	}
}

void native_enter(struct native *native, const struct piece *piece)
{
	emitter_enter(&native->emitter, piece);
}

void native_report_tallies(struct native *native)
{
	tally_settle(native);
	tally_report(native);
	native->untallied = 0;
}

void native_leave(struct native *native, const struct piece *piece)
{
	native->untallied += piece->size;
	if (piece->is_last || native_has_stopped(native) || native->untallied >= MAX_UNTALLIED)
		native_report_tallies(native);
	if (!piece->is_last || native_has_stopped(native))
		return;
	break_off(native, PACKET_NOTHING);
	native_report_tallies(native);
	native->path.parser = (struct parser){ .position = piece->offset + piece->size };
}
