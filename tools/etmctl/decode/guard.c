// SPDX-License-Identifier: GPL-2.0
/* Spots the damaged ETMv4 and ETE trace that libopencsd 1.3.3 would try to obey, and crash. */
#include "arch/regs.h"
#include "opencsd.h"

#define HISTORY 64

void guard_init(struct guard *guard, const struct trace_source *source)
{
	*guard = (struct guard){
		.max_depth = source_register(source, "TRCIDR8", 0),
		.has_q_packets = source_register(source, "TRCCONFIGR", 0) & CONFIGR_QE,
	};
}

static bool is_plain_address(ocsd_etmv4_i_pkt_type type)
{
	return type >= ETM4_PKT_I_ADDR_MATCH && type <= ETM4_PKT_I_ADDR_L_64IS1;
}

static bool is_address(ocsd_etmv4_i_pkt_type type)
{
	return is_plain_address(type) ||
	       (type >= ETM4_PKT_I_ADDR_CTXT_L_32IS0 && type <= ETM4_PKT_I_ADDR_CTXT_L_64IS1);
}

static bool is_speculation(ocsd_etmv4_i_pkt_type type)
{
	return type >= ETM4_PKT_I_COMMIT && type <= ETM4_PKT_I_CANCEL_F3;
}

static bool is_mispredict(ocsd_etmv4_i_pkt_type type)
{
	return type >= ETM4_PKT_I_CANCEL_F1_MISPRED && type <= ETM4_PKT_I_CANCEL_F3;
}

/* Elements that it does not cancel as the unit would. */
static bool is_miscounted(ocsd_etmv4_i_pkt_type type)
{
	return type == ETE_PKT_I_TRANS_ST ||
	       (type >= ETM4_PKT_I_Q && type <= ETE_PKT_I_SRC_ADDR_L_64IS1);
}

static void add_elements(struct guard *guard, unsigned int count, bool are_atoms)
{
	guard->atoms = guard->atoms << count | (are_atoms ? BIT(count) - 1 : 0);
	guard->addressed <<= count;
	guard->depth += count;
	guard->known += count;
}

static void add_miscounted(struct guard *guard)
{
	guard->atoms = 0;
	guard->depth++;
}

/* To undo an atom it erases the addresses since, and loses its place if they lie deep. */
static void bury_addresses(struct guard *guard)
{
	guard->atoms &= ~guard->addressed;
}

static void commit(struct guard *guard, u64 count)
{
	guard->depth -= min_t(u64, count, guard->depth);
	guard->known -= min_t(u64, count, guard->known);
}

static void cancel(struct guard *guard, u64 count)
{
	guard->atoms = count < HISTORY ? guard->atoms >> count : 0;
	guard->addressed = count < HISTORY ? guard->addressed >> count : 0;
	commit(guard, count);
}

static void follow_speculation(struct guard *guard, const ocsd_etmv4_i_pkt *packet)
{
	ocsd_etmv4_i_pkt_type type = packet->type;

	if (is_mispredict(type) || (type >= ETM4_PKT_I_ATOM_F6 && type <= ETM4_PKT_I_ATOM_F3))
		add_elements(guard, packet->atom.num, true);
	else if (type == ETM4_PKT_I_EXCEPT)
		add_elements(guard, 1, false);
	else if (is_miscounted(type))
		add_miscounted(guard);
	else if (!is_speculation(type) && !is_plain_address(type))
		bury_addresses(guard);
	guard->addressed |= is_address(type);

	if (packet->pkt_valid.bits.commit_elem_valid)
		commit(guard, packet->commit_elements);
	if (guard->depth > guard->max_depth)
		commit(guard, guard->depth - guard->max_depth);
	if (is_speculation(type) && type != ETM4_PKT_I_COMMIT)
		cancel(guard, packet->cancel_elements);
}

static bool is_in_place(const struct guard *guard, const ocsd_etmv4_i_pkt *packet)
{
	ocsd_etmv4_i_pkt_type type = packet->type;

	if (guard->awaits_address)
		return is_address(type) || type == ETM4_PKT_I_INCOMPLETE_EOT;
	if (type == ETM4_PKT_I_TRACE_INFO)
		return packet->curr_spec_depth <= guard->max_depth;
	if (type == ETM4_PKT_I_Q)
		return guard->has_q_packets;
	if (is_mispredict(type) && guard->sync == IN_SYNC)
		return guard->known && (guard->atoms & 1);
	return guard->max_depth || !is_speculation(type);
}

bool guard_admits(struct guard *guard, const ocsd_etmv4_i_pkt *packet)
{
	ocsd_etmv4_i_pkt_type type = packet->type;

	if (guard->sync == IN_SYNC)
		follow_speculation(guard, packet);
	if (!is_in_place(guard, packet)) {
		guard_reset(guard);
		return false;
	}
	guard->awaits_address = type == ETM4_PKT_I_EXCEPT;
	if (type == ETM4_PKT_I_DISCARD || type == ETM4_PKT_I_OVERFLOW)
		guard_reset(guard);
	else if (type == ETM4_PKT_I_ASYNC && guard->sync == SEEKS_SYNC)
		guard->sync = AWAITS_INFO;
	else if (type == ETM4_PKT_I_TRACE_INFO && guard->sync == AWAITS_INFO)
		guard->sync = IN_SYNC;
	if (type == ETM4_PKT_I_TRACE_INFO)
		guard->depth = max_t(u64, guard->depth, packet->curr_spec_depth);
	return true;
}

void guard_reset(struct guard *guard)
{
	guard->awaits_address = false;
	guard->sync = SEEKS_SYNC;
	guard->depth = 0;
	guard->known = 0;
}
