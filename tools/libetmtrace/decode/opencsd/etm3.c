// SPDX-License-Identifier: GPL-2.0
/*
 * What libopencsd leaves undone for an ETMv3. Such a unit traces an instruction that faults, and
 * then cancels it; libopencsd may have reported it by then. Nor does it say where an exception came.
 */
#include "code/aarch32.h"
#include "opencsd.h"

void etm3_watch(struct etm3_follower *follower, u64 offset, const ocsd_etmv3_pkt *packet)
{
	bool is_branch = packet->type == ETM3_PKT_BRANCH_ADDRESS;

	if (packet->type == ETM3_PKT_P_HDR) {
		follower->atoms_offset = offset;
	} else if (is_branch && packet->exception.bits.present) {
		if (packet->exception.bits.cancel &&
		    follower->held_offset == follower->atoms_offset)
			follower->is_holding = false;
		follower->vector = packet->addr.val;
	} else if (is_branch || packet->type == ETM3_PKT_I_SYNC ||
		   packet->type == ETM3_PKT_I_SYNC_CYCLE) {
		follower->traced_address = packet->addr.val;
		follower->next = packet->addr.val;
	}
}

/* The packet with an indirect branch's target may have come before its element, or be still to come. */
static u64 address_after(const struct etm3_follower *follower, const struct space *space)
{
	const ocsd_generic_trace_elem *range = &follower->held;
	u64 last = range->en_addr - range->last_instr_sz;
	struct bytes code = space_code_at(space, last);

	if (range->last_instr_exec && range->last_i_type == OCSD_INSTR_BR_INDIRECT)
		return follower->traced_address;
	if (!range->last_instr_exec || range->last_i_type != OCSD_INSTR_BR)
		return range->en_addr;
	if (code.size < range->last_instr_sz || range->last_instr_sz < THUMB_SIZE)
		return 0;
	code.size = range->last_instr_sz;
	return aarch32_target(code, range->isa == ocsd_isa_thumb2 ? T32 : A32, last);
}

const ocsd_generic_trace_elem *etm3_release(struct etm3_follower *follower,
					    const struct space *space)
{
	if (!follower->is_holding)
		return NULL;
	follower->is_holding = false;
	follower->next = address_after(follower, space);
	return &follower->held;
}

const ocsd_generic_trace_elem *etm3_take(struct etm3_follower *follower, u64 offset,
					 const ocsd_generic_trace_elem *element)
{
	switch (element->elem_type) {
	case OCSD_GEN_TRC_ELEM_INSTR_RANGE:
		follower->held = *element;
		follower->held_offset = offset;
		follower->is_holding = true;
		return NULL;
	case OCSD_GEN_TRC_ELEM_EXCEPTION:
		follower->held = *element;
		follower->held.en_addr = follower->next;
		follower->held.excep_ret_addr = !!follower->next;
		follower->next = follower->vector;
		return &follower->held;
	case OCSD_GEN_TRC_ELEM_TRACE_ON:
		follower->next = follower->traced_address;
		return element;
	case OCSD_GEN_TRC_ELEM_NO_SYNC:
	case OCSD_GEN_TRC_ELEM_ADDR_NACC:
		follower->next = 0;
		return element;
	default:
		return element;
	}
}
