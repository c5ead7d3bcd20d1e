// SPDX-License-Identifier: GPL-2.0
/* Events, and the settings that belong to no one resource. */
#include "files.h"

static int set_events(struct etmx_unit *unit, const struct etmx_file *file, u64 value)
{
	return etmx_set_field(unit, file,
			      value & (BIT_ULL(8 * etmx_count(&unit->caps, ETMX_EVENT)) - 1));
}

static int get_pe_start_stop(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	return unit->caps.has.of[ETMX_PE_FILTER] ? etmx_get_field(unit, file, value) : -EINVAL;
}

struct etmx_file etm4_control_files[] = {
	ETMX_FIELD(pe, TRCPROCSELR, U32_MAX, .flags = ETMX_STRICT),
	ETMX_FIELD(event, TRCEVENTCTL0R, U32_MAX, .set = set_events),
	ETMX_FIELD(event_instren, TRCEVENTCTL1R, EVENTCTL1R_INSTEN, .set = etmx_set_implemented),
	ETMX_FIELD(event_ts, TRCTSCTLR, EVENT_MASK),
	ETMX_FIELD(event_vinst, TRCVICTLR, EVENT_MASK),
	ETMX_FIELD(syncfreq, TRCSYNCPR, SYNCPR_PERIOD),
	ETMX_FIELD(cyc_threshold, TRCCCCTLR, CCCTLR_THRESHOLD, .flags = ETMX_STRICT),
	ETMX_FIELD(bb_ctrl, TRCBBCTLR, BBCTLR_INCLUDE | BBCTLR_RANGE),
	ETMX_FIELD(stall_level, TRCSTALLCTLR, STALLCTLR_LEVEL, .flags = ETMX_STRICT),
	ETMX_FIELD(ext_inp_sel, TRCEXTINSELR, U32_MAX, .flags = ETMX_STRICT),
	ETMX_FIELD(vinst_pe_cmp_start_stop, TRCVIPCSSCTLR, U32_MAX, .get = get_pe_start_stop),
	{},
};
