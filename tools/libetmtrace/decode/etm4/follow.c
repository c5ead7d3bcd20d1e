// SPDX-License-Identifier: GPL-2.0
/*
 * Follows packets through the code. Where the architecture leaves a choice,
 * such as what survives an overflow, it is made as libopencsd makes it.
 */
#include "native.h"

static void enter_context(struct native *native, const struct packet *packet)
{
	if (emitter_changes_thread(&native->emitter, packet->offset, &packet->context))
		tally_report(native);
	emit_context(&native->emitter, packet->offset, &packet->context);
}

static void pass_gap(struct native *native, const struct packet *packet)
{
	if (emitter_changes_thread(&native->emitter, packet->offset, NULL))
		tally_report(native);
	emit_gap(&native->emitter, packet->offset);
}

static void report(struct native *native, const struct packet *packet)
{
	struct emitter *emitter = &native->emitter;

	tally_settle(native);
	if (packet->has_context)
		enter_context(native, packet);
	else if (packet->type == PACKET_TRACE_ON)
		pass_gap(native, packet);
	else if (packet->type == PACKET_TIMESTAMP)
		emit(emitter, EVENT_TIMESTAMP, 0, packet->value);
	else if (packet->type == PACKET_CYCLES)
		emit(emitter, EVENT_CYCLES, 0, packet->value);
	else if (packet->type == PACKET_EVENTS)
		emit_units(emitter, packet->value);
	else if (packet->type == PACKET_INSTRUMENTATION)
		emit(emitter, EVENT_INSTRUMENTATION, packet->level, packet->value);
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

void native_report_held(struct native *native, bool is_end)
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

void native_lose_sync(struct native *native)
{
	struct path *path = &native->path;

	tally_settle(native);
	path->parser.sync = SEEKS_SYNC;
	path_forget_address(path);
	path->knows_context = false;
	path->nr_held = 0;
	path_forget_returns(path);
}

void native_report_damage(struct native *native)
{
	native_lose_sync(native);
	emit(&native->emitter, EVENT_BAD_PACKET, 0, 0);
}

bool native_catch_up(struct native *native)
{
	struct path *path = &native->path;

	if (path->nr_held)
		release_held(native);
	if (path->may_return && !path->returns.depth) {
		if (!path->returns.is_stale)
			fit_contradict(native);
		native_report_damage(native);
		return false;
	}
	if (path->may_return)
		path_return(path);
	return true;
}

void native_lose_path(struct native *native, u64 address)
{
	native->path.address = address;
	path_forget_address(&native->path);
	native->path.returns.is_stale = native->caps.has_return_stack;
	emit_no_code(&native->emitter, address);
}

bool native_classify(const struct native *native, u64 address, struct instruction *instruction)
{
	struct bytes code = space_code_at(native->emitter.event.context.space, address);

	if (code.size >= INSTRUCTION_SIZE)
		*instruction = a64_classify(code.data, native->caps.waits_are_waypoints);
	return code.size >= INSTRUCTION_SIZE;
}

u64 native_find_waypoint(const struct native *native, u64 start, u64 end)
{
	while (start < end) {
		struct bytes code = space_code_at(native->emitter.event.context.space, start);
		struct instruction last = {};

		code.size = min_t(u64, code.size, end - start);
		if (code.size < INSTRUCTION_SIZE)
			break;
		start += a64_scan(code, native->caps.waits_are_waypoints, &last) * INSTRUCTION_SIZE;
		if (last.waypoint != NO_WAYPOINT)
			return start - INSTRUCTION_SIZE;
	}
	return start;
}

/* Every waypoint up to the one at @address was not taken, and that one was. */
static void follow_source_address(struct native *native, u64 address)
{
	u64 start, end = address + INSTRUCTION_SIZE;
	struct path *path = &native->path;
	struct instruction branch;

	tally_settle(native);
	if (!native_classify(native, address, &branch)) {
		native_lose_path(native, address);
		return;
	}
	fit_check_source(native, address, &branch);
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

	/* From an old address, or one past the goal, any range would be a guess. */
	if ((!native->path.knows_address || goal < start) && native_classify(native, start, &last))
		return;
	while (end != goal) {
		struct bytes code = space_code_at(native->emitter.event.context.space, end);
		u64 size = code.size - code.size % INSTRUCTION_SIZE;

		if (!size)
			break;
		end += (goal - end) % INSTRUCTION_SIZE ? size : min_t(u64, size, goal - end);
	}
	if (end != start && native_classify(native, end - INSTRUCTION_SIZE, &last))
		emit_range(&native->emitter, start, end, (end - start) / INSTRUCTION_SIZE,
			   last.ending);
	native->path.address = end;
	if (end != goal)
		native_lose_path(native, end);
}

/* The address in a reset means nothing. */
static bool tells_path(const struct packet *exception)
{
	return exception->has_address && exception->exception != EXCEPTION_RESET;
}

static void go_to(struct native *native, u64 address)
{
	fit_check_target(native, address);
	path_go_to(&native->path, address);
	if (!native->path.has_q)
		return;
	q_end(native, address);
	/* In trace from Arm's models this address can lie past the next element's. */
	native->path.origin = 0;
}

/* Before any element but atoms that says what ran. Returns false as native_resume() does. */
static bool begin_element(struct native *native)
{
	if (native->path.has_q)
		q_end(native, 0);
	return native_resume(native);
}

static void follow_exception(struct native *native, const struct packet *packet)
{
	struct path *path = &native->path;

	if (!tells_path(packet))
		path_forget_address(path);
	else if (packet->is_at_target)
		go_to(native, packet->value);
	if (!begin_element(native))
		return;

	tally_settle(native);
	if (tells_path(packet))
		fit_check_exception(native, packet);
	if (packet->has_context) {
		enter_context(native, packet);
		path->knows_context = true;
	}
	if (tells_path(packet))
		run_to(native, packet->value);
	emit_exception(&native->emitter, packet->offset, packet->exception,
		       tells_path(packet) ? packet->value : 0);
	path->origin = 0;
}

static void follow_q(struct native *native, const struct packet *packet)
{
	q_begin(native, packet->count);
	if (packet->has_address)
		go_to(native, packet->value);
}

/* The unit's return stack takes a call only if it was first traced as taken. */
static void follow_corrected_atom(struct native *native, const struct packet *packet)
{
	struct return_stack returns;

	if (!native_resume(native))
		return;
	returns = native->path.returns;
	follow_atoms(native, packet->value, NULL, NULL);
	native->path.returns = returns;
}

static void follow_failure(struct native *native)
{
	struct path *path = &native->path;

	if (path->has_q)
		q_end(native, 0);
	release_held(native);
	tally_settle(native);
	emit_unknown_path(&native->emitter, EVENT_TRANSACTION_FAILED, 0, 0);
	path_forget_address(path);
	path_forget_returns(path);
}

void native_stop_at(struct native *native, const struct packet *packet, const char *unsupported)
{
	native->unsupported = unsupported;
	native->unsupported_offset = native->path.nr_held ? native->path.held[0].offset :
							    packet->offset;
}

void native_follow(struct native *native, const struct packet *packet)
{
	struct path *path = &native->path;

	if (native->unsupported)
		return;
	if (packet->has_context && !(packet->context.flags & CONTEXT_A64)) {
		native_stop_at(native, packet, "AArch32 code");
		return;
	}

	switch (packet->type) {
	case PACKET_ATOMS:
		if (packet->was_not_taken)
			follow_corrected_atom(native, packet);
		else
			follow_atoms(native, packet->value, NULL, NULL);
		break;
	case PACKET_ADDRESS:
		go_to(native, packet->value);
		if (packet->has_context)
			hold(native, packet);
		break;
	case PACKET_SOURCE_ADDRESS:
		if (begin_element(native))
			follow_source_address(native, packet->value);
		break;
	case PACKET_EXCEPTION:
		follow_exception(native, packet);
		break;
	case PACKET_Q:
		if (begin_element(native))
			follow_q(native, packet);
		break;
	case PACKET_TRACE_INFO:
		if (!path->knows_address)
			path->origin = 0;
		path_forget_returns(path);
		break;
	case PACKET_TRACE_ON:
		if (path->has_q)
			q_end(native, 0);
		path->origin = 0;
		path_forget_returns(path);
		hold(native, packet);
		break;
	case PACKET_TIMESTAMP:
	case PACKET_CYCLES:
		if (!native->tallies)
			hold(native, packet);
		break;
	case PACKET_CONTEXT:
	case PACKET_EXCEPTION_RETURN:
	case PACKET_EVENTS:
	case PACKET_INSTRUMENTATION:
		hold(native, packet);
		break;
	case PACKET_TRANSACTION_FAILURE:
		follow_failure(native);
		break;
	default:
		break;
	}
}
