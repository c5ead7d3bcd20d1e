// SPDX-License-Identifier: GPL-2.0
/* The files of the events, the counters, the sequencer and the context ID comparators. */
#include <linux/capability.h>

#include "files.h"

/* In a run, scripts read these to see it progress. That stops it for a moment, as live/ does. */
static int get_progress(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	if (!unit->in_sysfs_run)
		return etmx_get_final(unit, file, value);
	return capable(CAP_SYS_ADMIN) ? etmx_get_live(unit, file, value) : -EACCES;
}

#define EVENT(name, register, ...) ETMX_FIELD(name, register, ETM3_EVENT, __VA_ARGS__)
#define PROGRESS(name, register, field, more)                                           \
	ETMX_FIELD(name, register, field, .get = get_progress, .set = etmx_set_initial, \
		   .flags = ETMX_STRICT | ETMX_ALWAYS_ACTS | (more))

struct etmx_file etm3_resource_files[] = {
	EVENT(enable_event, ETMTEEVR),
	EVENT(trigger_event, ETMTRIGGER),
	EVENT(timestamp_event, ETMTSEVR),
	ETMX_FIELD(fifofull_level, ETMFFLR, ETMFFLR_LEVEL, .flags = ETMX_STRICT),
	ETMX_FIELD(sync_freq, ETMSYNCFR, ETMSYNCFR_PERIOD),

	ETMX_INDEX(cntr_idx, ETMX_COUNTER),
	ETMX_FIELD(cntr_rld_val, ETMCNTRLDVR, ETMCNTVR_VALUE, .flags = ETMX_INDEXED | ETMX_STRICT),
	EVENT(cntr_event, ETMCNTENR, .flags = ETMX_INDEXED),
	EVENT(cntr_rld_event, ETMCNTRLDEVR, .flags = ETMX_INDEXED),
	PROGRESS(cntr_val, ETMCNTVR, ETMCNTVR_VALUE, ETMX_INDEXED),

	EVENT(seq_12_event, ETMSQ12EVR),
	EVENT(seq_21_event, ETMSQ21EVR),
	EVENT(seq_23_event, ETMSQ23EVR),
	EVENT(seq_31_event, ETMSQ31EVR),
	EVENT(seq_32_event, ETMSQ32EVR),
	EVENT(seq_13_event, ETMSQ13EVR),
	PROGRESS(seq_curr_state, ETMSQR, ETMSQR_STATE, 0),

	ETMX_INDEX(ctxid_idx, ETMX_CONTEXT_ID),
	ETMX_FIELD(ctxid_pid, ETMCIDCVR, U64_MAX, .flags = ETMX_INDEXED | ETMX_HOLDS_PID),
	ETMX_FIELD(ctxid_mask, ETMCIDCMR, U64_MAX, .flags = ETMX_HOLDS_PID),
	{},
};
