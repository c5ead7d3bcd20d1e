// SPDX-License-Identifier: GPL-2.0
/* The files of the single-shot comparators. */
#include "files.h"

static int get_status(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	unsigned int n = unit->staged.index[ETMX_SINGLE_SHOT];

	*value = (etmx_staged_or_final(unit, TRCSSCSR + n) & SSCSR_STATUS) |
		 unit->family.single_shot_abilities[n];
	return 0;
}

/* TRCSSPCICR is a resource of its own, but goes by sshot_idx too. */
static int get_control(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	*value = unit->staged.image.reg[file->reg + unit->staged.index[ETMX_SINGLE_SHOT]];
	return 0;
}

static int set_control(struct etmx_unit *unit, const struct etmx_file *file, u64 value)
{
	unsigned int n = unit->staged.index[ETMX_SINGLE_SHOT];
	int ret = etmx_stage(unit, file->reg + n, value & file->mask);

	if (ret)
		return ret;
	unit->staged.image.reg[TRCSSCSR + n] = 0;
	__clear_bit(TRCSSCSR + n, unit->staged.shows_final);
	return 0;
}

struct etmx_file etm4_single_shot_files[] = {
	ETMX_INDEX(sshot_idx, ETMX_SINGLE_SHOT),
	ETMX_FIELD(sshot_ctrl, TRCSSCCR, GENMASK(24, 0), .get = get_control, .set = set_control),
	ETMX_FIELD(sshot_pe_ctrl, TRCSSPCICR, GENMASK(7, 0), .get = get_control,
		   .set = set_control),
	ETMX_RO(sshot_status, .get = get_status),
	{},
};
