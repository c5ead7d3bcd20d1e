// SPDX-License-Identifier: GPL-2.0
/* The files of the resource selectors. */
#include "files.h"

static int set_control(struct etmx_unit *unit, const struct etmx_file *file, u64 value)
{
	if (unit->caps.has.of[ETMX_SELECTOR] && !unit->staged.index[ETMX_SELECTOR])
		return etmx_fail(unit, -EINVAL,
				 "selector 0 is fixed; write 2 or more to res_idx first");
	return etmx_set_implemented(unit, file, value);
}

struct etmx_file etm4_selector_files[] = {
	ETMX_INDEX(res_idx, ETMX_SELECTOR),
	ETMX_FIELD(res_ctrl, TRCRSCTLR, U32_MAX, .set = set_control, .flags = ETMX_INDEXED),
	{},
};
