// SPDX-License-Identifier: GPL-2.0
/*
 * From what the CPU runs to a PTM's or an ETMv3.5's packets. The CPU tells of each instruction
 * before it runs, and the next address settles what became of it.
 */
#include "etm3.h"
#include "waypoints.h"

/* These units' own numbers. */
static const uint8_t exception_numbers[] = {
	[EXCEPTION_SYSTEM_ERROR] = 4, [EXCEPTION_TRAP] = 9,	   [EXCEPTION_CALL] = 10,
	[EXCEPTION_INST_FAULT] = 11,  [EXCEPTION_INST_DEBUG] = 11, [EXCEPTION_ALIGNMENT] = 11,
	[EXCEPTION_DATA_FAULT] = 12,  [EXCEPTION_DATA_DEBUG] = 12, [EXCEPTION_IRQ] = 14,
	[EXCEPTION_FIQ] = 15,
};

void etm3_trace_start(struct etm3 *etm)
{
	static const uint8_t context_id_sizes[] = { 0, 1, 2, 4 };

	etm->flow = (struct etm3_flow){};
	etm->encoder = (struct etm3_encoder){
		.fifo = { .out = etm->encoder.fifo.out, .trace_id = etm3_reg(etm, ETMTRACEIDR) },
		.is_ptm = etm3_is_ptm(etm),
		.counts_cycles = etm3_configured(etm, CR_CYCLES),
		.has_wide_time = bit(etm->core->ccer, CCER_WIDE_TIME),
		.has_binary_time = bit(etm->core->ccer, CCER_BINARY_TIME),
		.sends_vmid = etm3_configured(etm, CR_VMID),
		.context_id_size = context_id_sizes[bits(etm3_reg(etm, ETMCR), 15, 14)],
	};
}

static void send_timestamp(struct etm3 *etm)
{
	if (etm3_configured(etm, CR_TIMESTAMPS))
		etm3_packet_timestamp(&etm->encoder, unit_timestamp(&etm->unit));
	etm->flow.owes_timestamp = false;
}

void etm3_trace_stop(struct etm3 *etm)
{
	if (etm->flow.synced)
		send_timestamp(etm);
	etm3_drain(&etm->encoder);
}

static void sync_if_due(struct etm3 *etm, const struct etm3_block *block)
{
	uint32_t period = etm3_reg(etm, ETMSYNCFR);
	struct etm3_flow *flow = &etm->flow;
	bool is_due = !flow->synced || (period && etm->encoder.fifo.bytes_since_sync >= period);
	enum sync_reason reason = flow->traced ? SYNC_PERIODIC : SYNC_TRACE_ON;

	if (is_due)
		etm3_packet_align(&etm->encoder);
	else if (flow->traced)
		return;
	etm3_packet_sync(&etm->encoder, flow->has_overflowed ? SYNC_AFTER_OVERFLOW : reason,
			 block->first, block->context);
	flow->synced = true;
	flow->traced = true;
	flow->has_overflowed = false;
	flow->owes_timestamp = true;
	flow->returns.count = 0;
}

/* Ends the block. If it is traced, it sends all that must come before its atom, and returns true. */
static bool end_block(struct etm3 *etm)
{
	struct etm3_flow *flow = &etm->flow;
	struct etm3_block block = flow->block;
	struct etm3_verdict verdict = etm3_run_resources(etm, &block);

	flow->block.instructions = 0;
	flow->block.is_cancelled = false;
	flow->owes_timestamp |= verdict.timestamp;
	if (verdict.traced && etm->unit.options.overflow) {
		etm->unit.options.overflow--;
		flow->has_overflowed = true;
		verdict.traced = false;
	}
	flow->traced &= verdict.traced;
	if (verdict.traced) {
		sync_if_due(etm, &block);
		etm3_packet_context(&etm->encoder, block.context);
		etm->encoder.cycles += block.instructions;
	}
	if (verdict.trigger && flow->synced)
		etm3_packet_trigger(&etm->encoder);
	return verdict.traced;
}

static void add_to_block(struct etm3 *etm)
{
	const struct announcement *announced = &etm->unit.announced;
	struct etm3_block *block = &etm->flow.block;

	block->last = with_set(announced->pc, announced->instruction.set);
	if (block->instructions++)
		return;
	block->first = block->last;
	block->context = etm->flow.context;
}

static bool needs_address(struct etm3 *etm, unsigned int kind, bool changes_set, uint32_t target)
{
	if (kind & INDIRECT)
		return (kind & RETURNS_FROM_EXCEPTION) || !pop_return(&etm->flow.returns, target);
	if (changes_set && !etm3_is_ptm(etm))
		return true;
	return kind && !(kind & BARRIER) && etm3_configured(etm, CR_BROADCAST);
}

/* The announced instruction has run, and led to @target. */
static void retire(struct etm3 *etm, uint32_t target)
{
	const struct announcement *announced = &etm->unit.announced;
	struct cpu_instruction instruction = announced->instruction;
	uint32_t next = with_set(announced->pc + size_of(instruction), instruction.set);
	unsigned int kind = waypoint_kind(instruction);
	bool passed = announced->has_passed, has_address;

	add_to_block(etm);
	if ((!kind && etm3_is_ptm(etm)) || !end_block(etm))
		return;

	/* T32's B<c> and CBZ have their conditions inside them. */
	if ((kind & CONDITIONAL) && instruction.condition == ALWAYS)
		passed = target != next;
	kind = passed ? kind : 0;
	has_address = needs_address(etm, kind, bit(target ^ next, 0), target);
	/* On a PTM, an address stands for the atom too. */
	if (!has_address || !etm3_is_ptm(etm))
		etm3_packet_atom(&etm->encoder, passed);
	if (has_address)
		etm3_packet_branch(&etm->encoder, target, 0, false);
	if ((kind & LINKS) && etm3_configured(etm, CR_RETURN_STACK))
		push_return(&etm->flow.returns, next);
	if (kind & RETURNS_FROM_EXCEPTION)
		etm3_packet_exception_return(&etm->encoder);
	if (etm->flow.owes_timestamp || (kind & RETURNS_FROM_EXCEPTION))
		send_timestamp(etm);
}

static void arrive(struct etm3 *etm, uint32_t target)
{
	struct etm3_flow *flow = &etm->flow;

	if (flow->exception && flow->traced) {
		etm3_packet_branch(&etm->encoder, target, flow->exception, flow->cancels);
		send_timestamp(etm);
	} else if (flow->has_context && etm->unit.announced.is_pending) {
		retire(etm, target);
	}
	flow->exception = 0;
}

void etm3_step(struct unit *unit, uint64_t pc)
{
	struct etm3 *etm = (struct etm3 *)unit;

	arrive(etm, with_set(pc, etm->flow.context.set));
}

void etm3_reach(struct unit *unit, uint64_t pc, struct cpu_context context)
{
	struct etm3 *etm = (struct etm3 *)unit;

	arrive(etm, with_set(pc, context.set));
	etm->flow.has_context = true;
	etm->flow.context = context;
	etm->flow.context.vmid = unit->options.vmid;
}

/* Returns true if it is traced as cancelled. An undefined instruction counts as having run. */
static bool trace_fault(struct etm3 *etm, bool is_undefined)
{
	if (is_undefined || !etm3_is_ptm(etm))
		add_to_block(etm);
	etm->flow.block.is_cancelled = !is_undefined && !etm3_is_ptm(etm);
	if (etm3_is_ptm(etm) || !end_block(etm))
		return false;
	etm3_packet_atom(&etm->encoder, true);
	return !is_undefined;
}

void etm3_take_exception(struct unit *unit, enum exception_type type, uint64_t return_address,
			 struct cpu_context context)
{
	bool is_interrupt = type == EXCEPTION_IRQ || type == EXCEPTION_FIQ;
	struct etm3 *etm = (struct etm3 *)unit;
	struct etm3_flow *flow = &etm->flow;
	bool cancels = false;

	if (flow->has_context && unit->announced.is_pending && !is_interrupt &&
	    unit->announced.pc == return_address)
		cancels = trace_fault(etm, type == EXCEPTION_TRAP);
	else
		arrive(etm, with_set(return_address, context.set));
	if (flow->block.instructions && end_block(etm))
		etm3_packet_waypoint_update(&etm->encoder, flow->block.last);
	flow->exception = exception_numbers[type];
	flow->cancels = cancels;
}

void etm3_lose_track(struct unit *unit)
{
	struct etm3_flow *flow = &((struct etm3 *)unit)->flow;

	flow->has_context = false;
	flow->block.instructions = 0;
	flow->traced = false;
}
