// SPDX-License-Identifier: GPL-2.0
/*
 * Follows packets through the code. Where the architecture leaves a choice,
 * such as what survives an overflow, it is made as libopencsd makes it.
 */
#include "arch/regs.h"
#include "native.h"

#define CONFIGR_DATA GENMASK(17, 16)

const char *native_obstacle(const struct trace_source *source)
{
	u64 config = source_register(source, "TRCCONFIGR", 0);

	if (source->protocol >= PROTOCOL_ETM3)
		return "ETMv3 or PTM packets";
	if (core_of(source) != CORE_A64)
		return "a core that is not Armv8-A or later";
	if (dialect_of(source).speculates)
		return "speculative trace";
	if (config & (CONFIGR_INSTP0 | CONFIGR_COND | CONFIGR_QE | CONFIGR_DATA))
		return "data, conditional or Q packets";
	return NULL;
}

void native_init(struct native *native, const struct emitter *emitter, struct blocks *blocks,
		 bool tallies)
{
	const struct trace_source *source = emitter->event.context.source;

	*native = (struct native){
		.emitter = *emitter,
		.dialect = dialect_of(source),
		.has_return_stack = source_register(source, "TRCCONFIGR", 0) & CONFIGR_RS,
		.blocks = blocks,
		.tallies = tallies,
	};
}

static void enter_context(struct native *native, const struct packet *packet)
{
	if (emitter_changes_thread(&native->emitter, &packet->context))
		tally_report(native);
	emit_context(&native->emitter, packet->offset, &packet->context);
}

static void report(struct native *native, const struct packet *packet)
{
	struct emitter *emitter = &native->emitter;

	tally_settle(native);
	if (packet->has_context)
		enter_context(native, packet);
	else if (packet->type == PACKET_TRACE_ON)
		emit_gap(emitter, packet->offset);
	else if (packet->type == PACKET_TIMESTAMP)
		emit(emitter, EVENT_TIMESTAMP, 0, packet->value);
	else if (packet->type == PACKET_CYCLES)
		emit(emitter, EVENT_CYCLES, 0, packet->value);
	else if (packet->type == PACKET_EVENTS)
		emit_units(emitter, packet->value);
}

static void release_held(struct native *native)
{
	struct path *path = &native->path;

	for (size_t i = 0; i < path->nr_held; i++)
		report(native, &path->held[i]);
	path->nr_held = 0;
}

static void hold(struct native *native, const struct packet *packet)
{
	struct path *path = &native->path;

	if (path->nr_held == MAX_HELD)
		release_held(native);
	path->held[path->nr_held++] = *packet;
	path->knows_context |= packet->has_context;
}

/* No instruction will follow. Times and events happened all the same. */
static void salvage_held(struct native *native, bool is_end)
{
	struct path *path = &native->path;

	for (const struct packet *held = path->held; held < path->held + path->nr_held; held++) {
		bool is_flow = held->type == PACKET_TRACE_ON ||
			       held->type == PACKET_EXCEPTION_RETURN;

		if (is_flow && is_end)
			break;
		if (!is_flow && !held->has_context)
			report(native, held);
	}
}

static void lose_sync(struct native *native)
{
	struct path *path = &native->path;

	tally_settle(native);
	path->parser.sync = SEEKS_SYNC;
	path->knows_address = false;
	path->knows_context = false;
	path->nr_held = 0;
	path_forget_returns(path);
}

static void report_damage(struct native *native)
{
	lose_sync(native);
	emit(&native->emitter, EVENT_BAD_PACKET, 0, 0);
}

bool native_catch_up(struct native *native)
{
	struct path *path = &native->path;

	if (path->nr_held)
		release_held(native);
	if (path->may_return && !path->returns.depth) {
		report_damage(native);
		return false;
	}
	if (path->may_return)
		path_return(path);
	return true;
}

void native_lose_path(struct native *native, u64 address)
{
	native->path.address = address;
	native->path.knows_address = false;
	emit(&native->emitter, EVENT_NO_CODE, address, 0);
}

static bool classify_at(const struct native *native, u64 address, struct instruction *instruction)
{
	struct bytes code = space_code_at(native->emitter.event.context.space, address);

	if (code.size >= INSTRUCTION_SIZE)
		*instruction = a64_classify(code.data, native->dialect.waits_are_waypoints);
	return code.size >= INSTRUCTION_SIZE;
}

/* Every waypoint up to the one at @address was not taken, and that one was. */
static void follow_source_address(struct native *native, u64 address)
{
	u64 start, end = address + INSTRUCTION_SIZE;
	struct path *path = &native->path;
	struct instruction branch;

	tally_settle(native);
	if (!classify_at(native, address, &branch)) {
		emit(&native->emitter, EVENT_NO_CODE, address, 0);
		return;
	}
	start = path->knows_address && path->address < address ? path->address : address;
	emit_range(&native->emitter, start, end, (u32)(end - start) / INSTRUCTION_SIZE,
		   branch.ending);
	native_pass_waypoint(native, &branch, end, true);
}

/* Reports what ran from the present address up to @goal, as far as there is code. */
static void run_to(struct native *native, u64 goal)
{
	u64 start = native->path.address, end = start;
	struct instruction last;

	while (end != goal) {
		struct bytes code = space_code_at(native->emitter.event.context.space, end);
		u64 size = code.size - code.size % INSTRUCTION_SIZE;

		if (!size)
			break;
		end += (goal - end) % INSTRUCTION_SIZE ? size : min_t(u64, size, goal - end);
	}
	if (end != start && classify_at(native, end - INSTRUCTION_SIZE, &last))
		emit_range(&native->emitter, start, end, (end - start) / INSTRUCTION_SIZE,
			   last.ending);
	native->path.address = end;
	if (end != goal)
		native_lose_path(native, end);
}

static void follow_exception(struct native *native, const struct packet *packet)
{
	struct path *path = &native->path;

	tally_settle(native);
	if (packet->has_context) {
		enter_context(native, packet);
		path->knows_context = true;
	}
	if (packet->is_at_target)
		path_go_to(path, packet->value);
	else
		run_to(native, packet->value);
	emit_exception(&native->emitter, packet->offset, packet->exception, packet->value);
}

static void stop_at(struct native *native, const struct packet *packet, const char *obstacle)
{
	native->obstacle = obstacle;
	native->obstacle_offset = native->path.nr_held ? native->path.held[0].offset :
							 packet->offset;
}

static void follow(struct native *native, const struct packet *packet)
{
	struct path *path = &native->path;

	switch (packet->type) {
	case PACKET_ADDRESS:
		path_go_to(path, packet->value);
		if (packet->has_context)
			hold(native, packet);
		break;
	case PACKET_SOURCE_ADDRESS:
		if (native_resume(native))
			follow_source_address(native, packet->value);
		break;
	case PACKET_EXCEPTION:
		if (native_resume(native))
			follow_exception(native, packet);
		break;
	case PACKET_TRACE_INFO:
		path_forget_returns(path);
		break;
	case PACKET_TRACE_ON:
		path_forget_returns(path);
		hold(native, packet);
		break;
	case PACKET_CONTEXT:
	case PACKET_EXCEPTION_RETURN:
	case PACKET_TIMESTAMP:
	case PACKET_CYCLES:
	case PACKET_EVENTS:
		hold(native, packet);
		break;
	case PACKET_OVERFLOW:
	case PACKET_DISCARD:
		salvage_held(native, false);
		lose_sync(native);
		if (packet->type == PACKET_OVERFLOW)
			emit(&native->emitter, EVENT_OVERFLOW, 0, 0);
		break;
	case PACKET_BAD:
		report_damage(native);
		break;
	case PACKET_TRANSACTION:
		stop_at(native, packet, "transactions");
		break;
	default:
		break;
	}
}

void native_run(struct native *native, const struct piece *piece, u64 until)
{
	struct parser *parser = &native->path.parser;
	const u8 *end = piece->data + (until - piece->offset);

	while (parser->position < until && !native_has_stopped(native)) {
		const u8 *at = piece->data + (parser->position - piece->offset);
		struct packet packet;

		if (*at >= FIRST_ATOM_HEADER && parser->sync == IN_SYNC) {
			parser->position += follow_atoms(native, at, end) - at;
			continue;
		}
		parse_packet(parser, &native->dialect, piece, &packet);
		if (packet.has_context && !(packet.context.flags & CONTEXT_A64))
			stop_at(native, &packet, "AArch32 code");
		else
			follow(native, &packet);
	}
}

void native_enter(struct native *native, const struct piece *piece)
{
	if (piece->follows_barrier)
		emit(&native->emitter, EVENT_OVERFLOW, 0, 0);
}

void native_report_tallies(struct native *native)
{
	tally_settle(native);
	tally_report(native);
}

void native_leave(struct native *native, const struct piece *piece)
{
	native_report_tallies(native);
	if (!piece->is_last || native_has_stopped(native))
		return;
	salvage_held(native, true);
	lose_sync(native);
	native->path.parser = (struct parser){ piece->offset + piece->size };
}
