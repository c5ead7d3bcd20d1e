// SPDX-License-Identifier: GPL-2.0
/*
 * From what the CPU runs to trace elements. A block is a run of instructions that
 * ends at a waypoint or an exception; the next address settles how it ended.
 */
#include <string.h>

#include "etm.h"

#define TRIGGER_ID 0x7d
#define MAX_CYCLES 0xfff

enum waypoint {
	WAYPOINT = 1 << 0,
	CONDITIONAL = 1 << 1,
	INDIRECT = 1 << 2,
	LINKS = 1 << 3,
	BARRIER = 1 << 4,
	RETURNS_FROM_EXCEPTION = 1 << 5,
};

static unsigned int classify(uint32_t insn)
{
	if ((insn & 0x7c000000) == 0x14000000) /* B, BL */
		return WAYPOINT | (bit(insn, 31) ? LINKS : 0);
	if ((insn & 0x7c000000) == 0x34000000 || bits(insn, 31, 24) == 0x54) /* CBZ, TBZ, B.cond */
		return WAYPOINT | CONDITIONAL;
	if ((insn & 0xfffff0ff) == 0xd50330df) /* ISB */
		return WAYPOINT | BARRIER;
	if ((insn & 0xffff0000) == 0xd69f0000) /* ERET */
		return WAYPOINT | INDIRECT | RETURNS_FROM_EXCEPTION;
	if ((insn & 0xfe9f0000) == 0xd61f0000) /* BR, BLR, RET */
		return WAYPOINT | INDIRECT | (bit(insn, 21) ? LINKS : 0);
	return 0;
}

bool a64_is_waypoint(uint32_t insn)
{
	return classify(insn);
}

bool a64_synchronises(uint32_t insn)
{
	return classify(insn) & (BARRIER | RETURNS_FROM_EXCEPTION);
}

void etm_trace_start(struct etm *etm)
{
	uint32_t sizes = etm->core->idr[2];

	etm->flow = (struct etm_flow){};
	etm->encoder = (struct encoder){
		.out = etm->encoder.out,
		.trace_id = bits(etm_reg(etm, TRACEIDR), 6, 0),
		.context_id_size = etm_configured(etm, CONFIG_CONTEXT_ID) ? bits(sizes, 9, 5) : 0,
		.vmid_size = etm_configured(etm, CONFIG_VMID) ? bits(sizes, 14, 10) : 0,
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

	if (flow->synced && !(period && etm->encoder.bytes_since_sync >> period))
		return;

	packet_sync(&etm->encoder);
	flow->synced = true;
	flow->owes_address = true;
	flow->owes_timestamp = true;
	flow->return_count = 0;
}

static void send_events(struct etm *etm, uint8_t events)
{
	uint32_t control = etm_reg(etm, EVENTCTL1R);

	if (bit(events, 0) && trbe_is_enabled(etm->trbe))
		trbe_trigger(etm->trbe);
	else if (bit(events, 0) && bit(control, 11))
		atb_send(&etm->encoder.out, TRIGGER_ID, &etm->encoder.trace_id, 1);
	if (events & control) {
		sync_if_due(etm);
		packet_events(&etm->encoder, events & control);
	}
}

static bool overflows(struct etm *etm)
{
	if (!etm->options.overflow)
		return false;

	if (--etm->options.overflow == 0) {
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

	packet_position(&etm->encoder, flow->block_start, flow->owes_address, flow->context);
	flow->owes_address = false;
}

/* Decides on the block that ends before @end, and if it is traced, says where it began. */
static bool open_block(struct etm *etm, uint64_t end)
{
	struct etm_flow *flow = &etm->flow;
	struct etm_verdict verdict;

	/* The resources pause too. */
	if (flow->prohibited) {
		flow->traced = false;
		return false;
	}

	verdict = etm_run_resources(etm, flow->block_start, end);
	flow->cycles += (end - flow->block_start) / 4;
	if (flow->cycles > MAX_CYCLES)
		flow->cycles = MAX_CYCLES;
	flow->owes_timestamp |= verdict.timestamp;
	send_events(etm, verdict.events);
	/* While ViewInst is inactive a unit may defer these requests, but it need not. */
	if (!verdict.traced && verdict.timestamp && etm->options.eager_timestamps) {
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
		flow->return_count = 0;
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

static void push_return(struct etm_flow *flow, uint64_t address)
{
	if (flow->return_count == RETURN_STACK_DEPTH) {
		flow->return_count--;
		memmove(flow->returns, flow->returns + 1, flow->return_count * sizeof(address));
	}
	flow->returns[flow->return_count++] = address;
}

static bool pop_return(struct etm_flow *flow, uint64_t target)
{
	if (!flow->return_count || flow->returns[flow->return_count - 1] != target)
		return false;
	flow->return_count--;
	return true;
}

static void finish_waypoint(struct etm *etm, uint64_t target)
{
	struct etm_flow *flow = &etm->flow;
	unsigned int kind = classify(etm->announced.insn);
	uint64_t next = etm->announced.pc + 4;
	bool taken = !(kind & CONDITIONAL) || target != next;

	if (!open_block(etm, next))
		return;

	packet_atom(&etm->encoder, taken);
	if (taken && !(kind & BARRIER) && etm_broadcasts(etm, etm->announced.pc))
		flow->owes_address = true;
	else if (kind & INDIRECT)
		flow->owes_address = kind != (WAYPOINT | INDIRECT) || !pop_return(flow, target);
	if ((kind & LINKS) && etm_configured(etm, CONFIG_RETURN_STACK))
		push_return(flow, next);
	if (kind & RETURNS_FROM_EXCEPTION) {
		if (!etm_is_ete(etm))
			packet_exception_return(&etm->encoder);
		flow->owes_timestamp = true;
	}
	close_block(etm);
}

static void reach(struct etm *etm, uint64_t pc, struct cpu_context context)
{
	struct etm_flow *flow = &etm->flow;
	bool at_waypoint = flow->in_block && etm->announced.insn;

	if (at_waypoint)
		finish_waypoint(etm, pc);
	if (at_waypoint || !flow->in_block) {
		flow->block_start = pc;
		flow->context = context;
		if (!etm_is_ete(etm))
			flow->context.vmid = etm->options.vmid;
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
	packet_exception(&etm->encoder, type, return_address, at_branch_target);
	flow->owes_address = true;
	flow->owes_timestamp = true;
	close_block(etm);
}

static bool observes(const struct etm *etm)
{
	return etm->running && !etm->options.forbidden;
}

void etm_cpu_reached(struct etm *etm, uint64_t pc, struct cpu_context context)
{
	pthread_mutex_lock(&etm->lock);
	if (!etm->powered)
		etm_power_up(etm);
	if (observes(etm))
		reach(etm, pc, context);
	else
		etm->flow.in_block = false;
	etm->announced.insn = 0;
	pthread_mutex_unlock(&etm->lock);
}

void etm_cpu_waypoint(struct etm *etm, uint64_t pc, uint32_t insn)
{
	etm->announced = (struct etm_waypoint){ pc, insn };
}

void etm_cpu_exception(struct etm *etm, enum exception_type type, uint64_t return_address,
		       struct cpu_context context)
{
	struct etm_flow *flow = &etm->flow;

	pthread_mutex_lock(&etm->lock);
	if (observes(etm)) {
		/* A waypoint that is itself undefined never ran. */
		if (type == EXCEPTION_TRAP && return_address == etm->announced.pc)
			etm->announced.insn = 0;
		reach(etm, return_address, context);
		trace_exception(etm, type, return_address);
		flow->in_block = false;
	}
	etm->announced.insn = 0;
	pthread_mutex_unlock(&etm->lock);
}

void etm_cpu_vanished(struct etm *etm)
{
	pthread_mutex_lock(&etm->lock);
	etm->flow.in_block = false;
	etm->flow.traced = false;
	pthread_mutex_unlock(&etm->lock);
}
