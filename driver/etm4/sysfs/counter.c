// SPDX-License-Identifier: GPL-2.0
/* The files of the counters. */
#include "files.h"

struct etmx_file etm4_counter_files[] = {
	ETMX_INDEX(cntr_idx, ETMX_COUNTER),
	ETMX_FIELD(cntr_ctrl, TRCCNTCTLR, U32_MAX, .flags = ETMX_INDEXED),
	ETMX_FIELD(cntrldvr, TRCCNTRLDVR, CNTVR_VALUE, .flags = ETMX_INDEXED | ETMX_STRICT),
	ETMX_FIELD(cntr_val, TRCCNTVR, CNTVR_VALUE, .get = etmx_get_final, .set = etmx_set_initial,
		   .flags = ETMX_INDEXED | ETMX_STRICT | ETMX_ALWAYS_ACTS),
	{},
};
