// SPDX-License-Identifier: GPL-2.0
/* The files of the counters. */
#include "file.h"

/* Scripts read a count here after a run. The next run still starts from the value written. */
static int get_value(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	*value = etmx_staged_or_final(unit, etmx_file_reg(unit, file)) & CNTVR_VALUE;
	return 0;
}

static int set_value(struct etmx_unit *unit, const struct etmx_file *file, u64 value)
{
	enum etmx_reg reg = etmx_file_reg(unit, file);
	int ret = 0;

	if (value != unit->staged.image.reg[reg])
		ret = etmx_set_field(unit, file, value);
	if (!ret)
		__clear_bit(reg, unit->staged.shows_final);
	return ret;
}

struct etmx_file etmx_counter_files[] = {
	ETMX_INDEX(cntr_idx, ETMX_COUNTER),
	ETMX_FIELD(cntr_ctrl, TRCCNTCTLR, U32_MAX, .flags = ETMX_INDEXED),
	ETMX_FIELD(cntrldvr, TRCCNTRLDVR, CNTVR_VALUE, .flags = ETMX_INDEXED | ETMX_STRICT),
	ETMX_FIELD(cntr_val, TRCCNTVR, CNTVR_VALUE, .get = get_value, .set = set_value,
		   .flags = ETMX_INDEXED | ETMX_STRICT | ETMX_ALWAYS_ACTS),
	{},
};
