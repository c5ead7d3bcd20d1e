// SPDX-License-Identifier: GPL-2.0
/* mode, and the exception levels that it shares with two other files. */
#include "../arch/mode.h"
#include "files.h"

static int get_mode(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	*value = etm4_mode_of(&unit->caps, &unit->staged.image) | unit->staged.exclude_ranges;
	return 0;
}

static u64 with_mode(struct etmx_unit *unit, enum etmx_reg reg, u64 mode)
{
	u64 value = unit->staged.image.reg[reg];
	const struct etm4_mode_field *field;

	for (field = etm4_mode_fields; field->mode; field++)
		if (field->reg == reg)
			value = etmx_replace(field->mask, value, etmx_get(field->mode, mode));

	if (reg == TRCVICTLR) {
		value = etmx_replace(VICTLR_EXCLUDE_EL(unit->caps.kernel_el), value,
				     FIELD_GET(MODE_EXCLUDE_KERNEL, mode));
		value = etmx_replace(VICTLR_EXCLUDE_EL(0), value,
				     FIELD_GET(MODE_EXCLUDE_USER, mode));
		value |= unit->staged.pinned_levels;
	}
	return value & etmx_reg_fields(&unit->caps, reg);
}

static int set_mode(struct etmx_unit *unit, const struct etmx_file *file, u64 mode)
{
	u64 *reg = unit->staged.image.reg;
	u64 in_force;
	int ret;

	if ((mode & MODE_EXCLUDE_KERNEL) && (mode & MODE_EXCLUDE_USER))
		return etmx_fail(
			unit, -EINVAL,
			"mode bits 30 and 31 together would exclude everything; clear one");
	if (mode & MODE_LOADS_AND_STORES)
		mode = (mode & ~MODE_LOADS_AND_STORES) | MODE_LOADS_STORES;
	if (mode & MODE_Q_ELEMENTS)
		mode |= FIELD_PREP(MODE_Q_ELEMENTS, 1);

	/* Only TRCCONFIGR has reserved encodings, so nothing can fail after it. */
	ret = etmx_stage(unit, TRCCONFIGR, with_mode(unit, TRCCONFIGR, mode));
	if (ret)
		return ret;
	reg[TRCEVENTCTL1R] = with_mode(unit, TRCEVENTCTL1R, mode);
	reg[TRCSTALLCTLR] = with_mode(unit, TRCSTALLCTLR, mode);
	reg[TRCVICTLR] = with_mode(unit, TRCVICTLR, mode);
	unit->staged.exclude_ranges = mode & MODE_EXCLUDE_RANGES;

	/* Published scripts set bits that most cores lack, so those are not an error. */
	get_mode(unit, file, &in_force);
	if (mode & ~in_force)
		etmx_refuse(&unit->last_error,
			    "mode bits 0x%llx were dropped: this unit lacks them",
			    mode & ~in_force);
	return 0;
}

static int set_non_secure_levels(struct etmx_unit *unit, const struct etmx_file *file, u64 value)
{
	int ret = etmx_set_implemented(unit, file, value);

	if (!ret)
		unit->staged.pinned_levels = unit->staged.image.reg[TRCVICTLR] & VICTLR_EXLEVEL_NS;
	return ret;
}

struct etmx_file etm4_mode_files[] = {
	ETMX_RW(mode, .get = get_mode, .set = set_mode),
	ETMX_FIELD(s_exlevel_vinst, TRCVICTLR, VICTLR_EXLEVEL_S, .set = etmx_set_implemented),
	ETMX_FIELD(ns_exlevel_vinst, TRCVICTLR, VICTLR_EXLEVEL_NS, .set = set_non_secure_levels),
	{},
};
