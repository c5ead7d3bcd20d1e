// SPDX-License-Identifier: GPL-2.0
/* As a PTM or an ETMv3.5 starts: finds the registers that its trace depends on, and judges them. */
#include "etm3.h"

#define LAST_TRACE_ID 0x6f

static void need_resource(struct etm3 *etm, uint32_t user, unsigned int resource);

static void refuse_if(struct etm3 *etm, bool is_reserved, uint32_t offset)
{
	if (is_reserved)
		unit_violation(&etm->unit, VIOLATION_RESERVED, offset);
}

/* Returns true if its value is worth judging: it is no junk, and has not been judged yet. */
static bool need(struct etm3 *etm, uint32_t offset)
{
	if (etm->needed[offset / 4])
		return false;
	etm->needed[offset / 4] = true;
	if (etm->junk[offset / 4])
		unit_violation(&etm->unit, VIOLATION_JUNK, offset);
	return !etm->junk[offset / 4];
}

static void need_event(struct etm3 *etm, uint32_t offset)
{
	uint32_t event = etm3_reg(etm, offset);

	if (!need(etm, offset))
		return;
	need_resource(etm, offset, bits(event, 6, 0));
	if (bits(event, 16, 14) > 1)
		need_resource(etm, offset, bits(event, 13, 7));
}

static void need_address(struct etm3 *etm, unsigned int n)
{
	uint32_t offset = ETMACTR + 4 * n, type = etm3_reg(etm, offset);

	need(etm, ETMACVR + 4 * n);
	if (!need(etm, offset))
		return;
	if (bits(type, 9, 8))
		need_resource(etm, offset, RESOURCE_CONTEXT_ID + bits(type, 9, 8) - 1);
	if (bit(type, 15))
		need_resource(etm, offset, RESOURCE_VMID);
	refuse_if(etm, !etm->core->has_os_lock && bits(type, 13, 10) > 2, offset);
}

static void need_range(struct etm3 *etm, unsigned int n)
{
	uint32_t low = ETMACTR + 8 * n;
	bool is_new = !etm->needed[low / 4] || !etm->needed[low / 4 + 1];

	need_address(etm, 2 * n);
	need_address(etm, 2 * n + 1);
	if (is_new && !etm->junk[low / 4] && !etm->junk[low / 4 + 1] &&
	    etm3_reg(etm, low) != etm3_reg(etm, low + 4))
		unit_violation(&etm->unit, VIOLATION_RANGE_HALVES, low);
}

static void need_each(struct etm3 *etm, uint32_t chosen,
		      void (*need_one)(struct etm3 *etm, unsigned int n))
{
	for (unsigned int n = 0; chosen >> n; n++)
		if (bit(chosen, n))
			need_one(etm, n);
}

static void need_counter(struct etm3 *etm, unsigned int n)
{
	need(etm, ETMCNTRLDVR + 4 * n);
	need(etm, ETMCNTVR + 4 * n);
	need_event(etm, ETMCNTENR + 4 * n);
	need_event(etm, ETMCNTRLDEVR + 4 * n);
}

static void need_sequencer(struct etm3 *etm)
{
	if (need(etm, ETMSQR))
		refuse_if(etm, etm3_reg(etm, ETMSQR) >= ETM3_STATES, ETMSQR);
	for (uint32_t offset = ETMSQ12EVR; offset <= ETMSQ13EVR; offset += 4)
		need_event(etm, offset);
}

static void need_start_stop(struct etm3 *etm)
{
	uint32_t points = etm3_reg(etm, ETMTSSCR);

	need(etm, ETMSR);
	if (need(etm, ETMTSSCR))
		need_each(etm, bits(points, 31, 16) | bits(points, 15, 0), need_address);
}

/* @user is the register that names it. */
static void need_resource(struct etm3 *etm, uint32_t user, unsigned int resource)
{
	if (resource - RESOURCE_ADDRESS < ETM3_ADDRESSES) {
		need_address(etm, resource - RESOURCE_ADDRESS);
	} else if (resource - RESOURCE_RANGE < ETM3_ADDRESSES / 2) {
		need_range(etm, resource - RESOURCE_RANGE);
	} else if (resource - RESOURCE_COUNTER < ETM3_COUNTERS) {
		need_counter(etm, resource - RESOURCE_COUNTER);
	} else if (resource - RESOURCE_STATE < ETM3_STATES) {
		need_sequencer(etm);
	} else if (resource == RESOURCE_CONTEXT_ID) {
		need(etm, ETMCIDCVR);
		need(etm, ETMCIDCMR);
	} else if (resource == RESOURCE_VMID && etm3_find_bank(etm, ETMVMIDCVR)) {
		need(etm, ETMVMIDCVR);
	} else if (resource == RESOURCE_STARTED) {
		need_start_stop(etm);
	} else if (resource - RESOURCE_SELECTED_INPUT < ETM3_SELECTED_INPUTS) {
		need(etm, ETMEXTINSELR);
	} else {
		refuse_if(etm,
			  resource - RESOURCE_INPUT >= ETM3_INPUTS &&
				  (resource < RESOURCE_NON_SECURE || resource > RESOURCE_ALWAYS),
			  user);
	}
}

void etm3_check_programming(struct etm3 *etm)
{
	uint32_t id = etm3_reg(etm, ETMTRACEIDR), control = etm3_reg(etm, ETMTECR1);

	memset(etm->needed, 0, sizeof(etm->needed));
	memcpy(etm->at_enable, etm->regs, sizeof(etm->regs));
	need(etm, ETMCR);
	need(etm, ETMSYNCFR);
	if (need(etm, ETMTRACEIDR))
		refuse_if(etm, !id || id > LAST_TRACE_ID, ETMTRACEIDR);
	need_event(etm, ETMTRIGGER);
	need_event(etm, ETMTEEVR);
	if (need(etm, ETMTECR1)) {
		need_each(etm, bits(control, 7, 0), need_range);
		if (bit(control, 25))
			need_start_stop(etm);
	}
	if (!etm3_is_ptm(etm) && need(etm, ETMTECR2))
		need_each(etm, etm3_reg(etm, ETMTECR2), need_address);
	if (etm3_configured(etm, CR_TIMESTAMPS))
		need_event(etm, ETMTSEVR);
	/* A decoder could not tell which of the two a return was traced by. */
	refuse_if(etm, etm3_configured(etm, CR_BROADCAST) && etm3_configured(etm, CR_RETURN_STACK),
		  ETMCR);
}
