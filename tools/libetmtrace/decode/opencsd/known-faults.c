// SPDX-License-Identifier: GPL-2.0
/* Spots the trace and the code that libopencsd is known to get wrong, in 1.3.3 at least. */
#include "code/a64.h"
#include "opencsd.h"

/* What it calls an exception whose address is also the target of the last branch. */
#define AT_TARGET 2

bool is_unknown_instrumentation(const struct packet_caps *caps, const ocsd_etmv4_i_pkt *packet,
				const u8 *bytes)
{
	return caps->has_instrumentation && packet->type == ETM4_PKT_I_RESERVED &&
	       *bytes == INSTRUMENTATION_HEADER;
}

/* It takes a return off the stack too late for the one, and needlessly for the other. */
static bool upsets_return_stack(const ocsd_etmv4_i_pkt *packet)
{
	if (packet->type == ETM4_PKT_I_EXCEPT)
		return packet->exception_info.addr_interp == AT_TARGET;
	return packet->type >= ETE_PKT_I_SRC_ADDR_MATCH &&
	       packet->type <= ETE_PKT_I_SRC_ADDR_L_64IS1;
}

void check_known_packet_faults(struct emitter *emitter, const struct packet_caps *caps,
			       const ocsd_etmv4_i_pkt *packet, const u8 *bytes)
{
	if (packet->type == ETM4_PKT_I_NOTSYNC)
		return;
	if (caps->max_depth)
		emit_finding(emitter, FOUND_SPECULATION, 0);
	if (packet->type == ETM4_PKT_I_Q && caps->has_q)
		emit_finding(emitter, FOUND_Q, 0);
	else if (packet->type == ETE_PKT_I_TRANS_FAIL)
		emit_finding(emitter, FOUND_FAILED_TRANSACTION, 0);
	else if (packet->type == ETE_PKT_I_PE_RESET)
		emit_finding(emitter, FOUND_RESET, 0);
	else if (is_unknown_instrumentation(caps, packet, bytes))
		emit_finding(emitter, FOUND_INSTRUMENTATION, 0);
	else if (caps->has_return_stack && upsets_return_stack(packet))
		emit_finding(emitter, FOUND_RETURN_STACK_CASE, 0);
}

void check_known_range_faults(struct emitter *emitter, const ocsd_generic_trace_elem *range)
{
	struct bytes code = space_code_at(emitter->event.context.space, range->st_addr);
	size_t size = min_t(u64, code.size, range->en_addr - range->st_addr);

	/* A version that knows the branch ends the range with it. */
	if (range->last_i_type != OCSD_INSTR_OTHER && size >= INSTRUCTION_SIZE)
		size -= INSTRUCTION_SIZE;
	for (size_t at = 0; size - at >= INSTRUCTION_SIZE;) {
		struct instruction last = {};

		at += INSTRUCTION_SIZE *
		      a64_scan((struct bytes){ .data = code.data + at, .size = size - at }, false,
			       &last);
		if (last.is_recent)
			emit_finding(emitter, FOUND_RECENT_BRANCH, 0);
	}
}
