// SPDX-License-Identifier: GPL-2.0
/*
 * From what the CPU runs to trace elements. A block is a run of instructions that
 * ends at a waypoint or an exception; the next address settles how it ended.
 */
#include "etm.h"
#include "waypoints.h"

#define TRIGGER_ID     0x7d
#define MAX_CYCLES     0xfff
#define FIFO_SIZE      128
#define STALLS_CPU     8
#define MAX_WRONG_PATH 7

void etm_trace_start(struct etm *etm)
{
	uint32_t sizes = etm->core->idr[2];

	etm->flow = (struct etm_flow){};
	etm->encoder = (struct encoder){
		.fifo.out = etm->encoder.fifo.out,
		.fifo.trace_id = bits(etm_reg(etm, TRACEIDR), 6, 0),
		.context_id_size = etm_configured(etm, CONFIG_CONTEXT_ID) ? bits(sizes, 9, 5) : 0,
		.vmid_size = etm_configured(etm, CONFIG_VMID) ? bits(sizes, 14, 10) : 0,
		.max_uncommitted = etm->unit.options.speculation,
	};
	if (etm_configured(etm, CONFIG_CYCLES))
		etm->encoder.cycle_threshold = bits(etm_reg(etm, CCCTLR), 11, 0);
	etm->has_triggers = etm->used[GROUP_COUNTERS_SEQUENCER] || etm->used[GROUP_SINGLE_SHOTS] ||
			    bits(etm_reg(etm, VICTLR), 7, 0) > 1 || etm_reg(etm, EVENTCTL0R) ||
			    (etm_configured(etm, CONFIG_TIMESTAMPS) && etm_reg(etm, TSCTLR));
}

static void send_timestamp(struct etm *etm)
{
	if (etm_configured(etm, CONFIG_TIMESTAMPS))
		packet_timestamp(&etm->encoder, etm_timestamp(etm));
	etm->flow.owes_timestamp = false;
}

void etm_trace_stop(struct etm *etm)
{
	if (etm->flow.synced)
		send_timestamp(etm);
	encoder_drain(&etm->encoder);
}

static void sync_if_due(struct etm *etm)
{
	unsigned int period = bits(etm_reg(etm, SYNCPR), 4, 0);
	struct etm_flow *flow = &etm->flow;

	if (flow->synced && !(period && etm->encoder.fifo.bytes_since_sync >> period))
		return;

	packet_sync(&etm->encoder);
	flow->synced = true;
	flow->owes_address = true;
	flow->owes_timestamp = true;
	flow->returns.count = 0;
}

static void send_events(struct etm *etm, uint8_t events)
{
	uint32_t control = etm_reg(etm, EVENTCTL1R);

	etm->unit.outputs |= events;
	if (bit(events, 0) && trbe_is_enabled(etm->trbe))
		trbe_trigger(etm->trbe);
	else if (bit(events, 0) && bit(control, 11))
		atb_send(&etm->encoder.fifo.out, TRIGGER_ID, &etm->encoder.fifo.trace_id, 1);
	if (events & control) {
		sync_if_due(etm);
		packet_events(&etm->encoder, events & control);
	}
}

/* The port takes its share of the FIFO in each cycle. A unit that may stall its CPU waits for it. */
static void run_port(struct etm *etm, uint64_t cycles)
{
	uint64_t *backlog = &etm->encoder.fifo.backlog,
		 taken = cycles * etm->unit.options.port_rate;
	bool stalls = etm_find_bank(etm, STALLCTLR) && bit(etm_reg(etm, STALLCTLR), STALLS_CPU);

	*backlog = etm->unit.options.port_rate && !stalls && *backlog > taken ? *backlog - taken :
										0;
}

static bool is_fifo_full(struct etm *etm)
{
	uint64_t backlog = etm->encoder.fifo.backlog;

	if (etm->flow.is_overflowing) {
		etm->flow.is_overflowing = backlog;
	} else if (backlog > UINT64_C(1000) * FIFO_SIZE) {
		packet_overflow(&etm->encoder);
		etm->flow.synced = false;
		etm->flow.is_overflowing = true;
	}
	return etm->flow.is_overflowing;
}

static bool overflows(struct etm *etm)
{
	if (!etm->unit.options.overflow)
		return is_fifo_full(etm);

	if (--etm->unit.options.overflow == 0) {
		/* The unit may have been switched off and on meanwhile. */
		sync_if_due(etm);
		packet_overflow(&etm->encoder);
		etm->flow.synced = false;
	}
	return true;
}

static void send_position(struct etm *etm)
{
	struct etm_flow *flow = &etm->flow;

	packet_position(&etm->encoder, with_set(flow->block_start, flow->context.set),
			flow->owes_address, flow->context);
	flow->owes_address = false;
}

/* Decides on the block that ends before @end, and if it is traced, says where it began. */
static bool open_block(struct etm *etm, uint64_t end)
{
	struct etm_flow *flow = &etm->flow;
	struct etm_verdict verdict;

	run_port(etm, (end - flow->block_start) / etm_stride(etm));
	/* The resources pause too. */
	if (flow->prohibited) {
		flow->traced = false;
		return false;
	}

	verdict = etm_run_resources(etm, flow->block_start, end);
	flow->cycles += (end - flow->block_start) / etm_stride(etm);
	if (flow->cycles > MAX_CYCLES)
		flow->cycles = MAX_CYCLES;
	flow->owes_timestamp |= verdict.timestamp;
	send_events(etm, verdict.events);
	/* While ViewInst is inactive a unit may defer these requests, but it need not. */
	if (!verdict.traced && verdict.timestamp && etm->unit.options.eager_timestamps) {
		sync_if_due(etm);
		send_timestamp(etm);
	}
	if (!verdict.traced || overflows(etm)) {
		flow->traced = false;
		return false;
	}

	sync_if_due(etm);
	if (!flow->traced) {
		packet_trace_on(&etm->encoder);
		flow->traced = true;
		flow->owes_address = true;
		flow->returns.count = 0;
	}
	send_position(etm);
	return true;
}

static void close_block(struct etm *etm)
{
	struct etm_flow *flow = &etm->flow;

	if (etm->encoder.cycle_threshold && flow->cycles >= etm->encoder.cycle_threshold) {
		packet_cycles(&etm->encoder, flow->cycles);
		flow->cycles = 0;
	}
	if (flow->owes_timestamp)
		send_timestamp(etm);
}

/* Now and then the core guesses a branch wrong, or runs past it in vain, and takes that back. */
static void send_atom(struct etm *etm, bool taken, bool is_predicted)
{
	struct encoder *encoder = &etm->encoder;
	uint32_t junk = encoder->max_uncommitted ? unit_junk(&etm->unit) : UINT32_MAX;
	unsigned int wrong_path = bits(junk, 7, 4) % (MAX_WRONG_PATH + 1);
	bool mispredicts = bit(junk, 8);

	if (!is_predicted || bits(junk, 2, 0) || wrong_path >= encoder->max_uncommitted ||
	    !(mispredicts || wrong_path)) {
		packet_atom(encoder, taken);
	} else {
		packet_atom(encoder, taken != mispredicts);
		for (unsigned int i = 0; i < wrong_path; i++)
			packet_atom(encoder, bit(junk, 9 + i));
		packet_cancel(encoder, wrong_path, mispredicts);
	}
	if (!bits(junk, 19, 16))
		packet_commit(encoder, bits(junk, 22, 20));
}

/* @target has its instruction set. */
static void finish_waypoint(struct etm *etm, uint64_t target)
{
	struct etm_flow *flow = &etm->flow;
	struct cpu_instruction instruction = etm->unit.announced.instruction;
	unsigned int kind = waypoint_kind(instruction);
	uint64_t end = etm->unit.announced.pc + size_of(instruction);
	uint64_t next = with_set(end, instruction.set);
	bool taken = !(kind & CONDITIONAL) || target != next;

	if (!open_block(etm, end))
		return;

	send_atom(etm, taken, kind == (WAYPOINT | CONDITIONAL));
	kind = taken ? kind & ~CONDITIONAL : 0;
	if (taken && !(kind & BARRIER) && etm_broadcasts(etm, etm->unit.announced.pc))
		flow->owes_address = true;
	else if (kind & INDIRECT)
		flow->owes_address = kind != (WAYPOINT | INDIRECT) ||
				     !pop_return(&flow->returns, target);
	if ((kind & LINKS) && etm_configured(etm, CONFIG_RETURN_STACK))
		push_return(&flow->returns, next);
	if (kind & RETURNS_FROM_EXCEPTION) {
		if (!etm_is_ete(etm))
			packet_exception_return(&etm->encoder);
		flow->owes_timestamp = true;
	}
	close_block(etm);
}

void etm_reach(struct unit *unit, uint64_t pc, struct cpu_context context)
{
	struct etm *etm = (struct etm *)unit;
	struct etm_flow *flow = &etm->flow;
	bool at_waypoint = flow->in_block && unit->announced.is_pending;

	etm_follow_synchronisation(etm);
	if (at_waypoint)
		finish_waypoint(etm, with_set(pc, context.set));
	if (at_waypoint || !flow->in_block) {
		flow->block_start = pc;
		flow->context = context;
		if (!etm_is_ete(etm))
			flow->context.vmid = etm->unit.options.vmid;
		else if (!etm_sees_vmid(etm))
			flow->context.vmid = 0;
		flow->prohibited = !etm_trace_allowed(etm, context);
	}
	flow->in_block = true;
}

static void trace_exception(struct etm *etm, enum exception_type type, uint64_t return_address)
{
	struct etm_flow *flow = &etm->flow;
	bool at_branch_target = false;

	/* With nothing run since the last block, the exception is traced if that block was. */
	if (return_address > flow->block_start || flow->prohibited)
		open_block(etm, return_address);
	if (!flow->traced)
		return;

	if (flow->owes_address && !etm_configured(etm, CONFIG_RETURN_STACK) &&
	    encoder_knows_context(&etm->encoder, flow->context))
		at_branch_target = true;
	else
		send_position(etm);
	packet_exception(&etm->encoder, type, with_set(return_address, flow->context.set),
			 at_branch_target);
	flow->owes_address = true;
	flow->owes_timestamp = true;
	close_block(etm);
}

void etm_take_exception(struct unit *unit, enum exception_type type, uint64_t return_address,
			struct cpu_context context)
{
	struct etm *etm = (struct etm *)unit;
	bool is_fault = type == EXCEPTION_TRAP || type == EXCEPTION_DATA_FAULT;

	/* A waypoint that is undefined, or whose load of the PC faults, never ran. */
	if (is_fault && return_address == unit->announced.pc)
		unit->announced.is_pending = false;
	etm_reach(unit, return_address, context);
	trace_exception(etm, type, return_address);
	etm->flow.in_block = false;
}

void etm_lose_track(struct unit *unit)
{
	struct etm_flow *flow = &((struct etm *)unit)->flow;

	flow->in_block = false;
	flow->traced = false;
}
