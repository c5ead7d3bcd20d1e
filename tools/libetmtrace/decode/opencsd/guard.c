// SPDX-License-Identifier: GPL-2.0
/* Keeps from libopencsd the ETMv4 and ETE packets that 1.3.3 would try to obey, and crash. */
#include "opencsd.h"

static bool is_plain_address(ocsd_etmv4_i_pkt_type type)
{
	return type >= ETM4_PKT_I_ADDR_MATCH && type <= ETM4_PKT_I_ADDR_L_64IS1;
}

static bool is_address(ocsd_etmv4_i_pkt_type type)
{
	return is_plain_address(type) ||
	       (type >= ETM4_PKT_I_ADDR_CTXT_L_32IS0 && type <= ETM4_PKT_I_ADDR_CTXT_L_64IS1);
}

static bool is_atoms(ocsd_etmv4_i_pkt_type type)
{
	return type >= ETM4_PKT_I_ATOM_F6 && type <= ETM4_PKT_I_ATOM_F3;
}

static bool is_cancel_or_mispredict(ocsd_etmv4_i_pkt_type type)
{
	return type >= ETM4_PKT_I_CANCEL_F1 && type <= ETM4_PKT_I_CANCEL_F3;
}

static void count_atoms(struct guard *guard, const ocsd_etmv4_i_pkt *packet)
{
	ocsd_etmv4_i_pkt_type type = packet->type;
	u32 max_depth = guard->caps.max_depth, gone = guard->atoms;

	/* It counts these, and then does not commit or cancel them as the unit would. */
	if (type == ETE_PKT_I_TRANS_ST ||
	    (type >= ETM4_PKT_I_Q && type <= ETE_PKT_I_SRC_ADDR_L_64IS1))
		guard->miscounted = max_depth;
	if (type == ETM4_PKT_I_TRACE_INFO)
		guard->miscounted = max_t(u32, guard->miscounted, packet->curr_spec_depth);

	if (is_atoms(type) || is_cancel_or_mispredict(type)) {
		guard->atoms = min_t(u64, (u64)guard->atoms + packet->atom.num,
				     max_depth - guard->miscounted);
		gone = is_atoms(type) ? 0 : packet->cancel_elements;
	} else if (type == ETM4_PKT_I_COMMIT) {
		gone = packet->commit_elements;
	} else if (is_plain_address(type)) {
		gone = 0;
	}
	guard->atoms -= min_t(u32, guard->atoms, gone);
}

static bool is_in_place(const struct guard *guard, const ocsd_etmv4_i_pkt *packet)
{
	ocsd_etmv4_i_pkt_type type = packet->type;

	if (guard->awaits_address)
		return is_address(type) || type == ETM4_PKT_I_INCOMPLETE_EOT;
	if (type == ETM4_PKT_I_TRACE_INFO)
		return packet->curr_spec_depth <= guard->caps.max_depth;
	if (type == ETM4_PKT_I_Q)
		return guard->caps.has_q;
	if (type == ETM4_PKT_I_COMMIT || type == ETM4_PKT_I_CANCEL_F1)
		return guard->caps.max_depth;
	return !is_cancel_or_mispredict(type) || guard->atoms;
}

bool guard_admits(struct guard *guard, const ocsd_etmv4_i_pkt *packet)
{
	count_atoms(guard, packet);
	if (!is_in_place(guard, packet)) {
		guard_reset(guard);
		return false;
	}
	guard->awaits_address = packet->type == ETM4_PKT_I_EXCEPT;
	return true;
}

void guard_reset(struct guard *guard)
{
	*guard = (struct guard){ .caps = guard->caps };
}
