// SPDX-License-Identifier: GPL-2.0
/* mode: features, whether ranges include or exclude, and levels. */
#include "files.h"

#define LEVEL_BITS (ETM3_MODE_EXCLUDE_KERNEL | ETM3_MODE_EXCLUDE_USER)

static int get_mode(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	const struct etmx_image *image = &unit->staged.image;
	unsigned int levels = etm3_levels_traced(&unit->caps, image);

	*value = etm3_mode_of_control(image->reg[ETMCR]);
	if (image->reg[ETMTECR1] & ETMTECR1_EXCLUDE)
		*value |= ETM3_MODE_EXCLUDE_RANGES;
	if (levels == ETM3_USER)
		*value |= ETM3_MODE_EXCLUDE_KERNEL;
	if (levels == ETM3_KERNEL)
		*value |= ETM3_MODE_EXCLUDE_USER;
	return 0;
}

static int add_level(struct etmx_unit *unit, struct etmx_image *image, u32 mode)
{
	u32 spare = unit->caps.has.of[ETMX_ADDRESS] & ~unit->staged.singles;
	struct etmx_resources used;

	etmx_find_used(&unit->caps, image, &used);
	return etm3_keep_to_level(&unit->caps, image,
				  mode & ETM3_MODE_EXCLUDE_KERNEL ? ETM3_USER : ETM3_KERNEL,
				  spare & ~used.of[ETMX_ADDRESS], &unit->last_error);
}

static int set_mode(struct etmx_unit *unit, const struct etmx_file *file, u64 mode)
{
	u32 wanted = etm3_control_of_mode(mode), fields = etmx_reg_fields(&unit->caps, ETMCR);
	struct etmx_image *image = &unit->spare.active;
	u64 *reg = image->reg;

	if ((mode & LEVEL_BITS) == LEVEL_BITS)
		return etmx_fail(
			unit, -EINVAL,
			"mode bits 30 and 31 together would exclude everything; clear one");
	/* Mainline refuses the other features that a unit lacks, but takes this one. */
	if (wanted & ~fields & ~ETMCR_RETURN_STACK)
		return etmx_fail(unit, -EINVAL, "this unit lacks mode bits 0x%x",
				 etm3_mode_of_control(wanted & ~fields));

	*image = unit->staged.image;
	reg[ETMCR] = (reg[ETMCR] & ETMCR_VMID) | (wanted & fields);
	reg[ETMTECR1] = etmx_replace(ETMTECR1_EXCLUDE, reg[ETMTECR1],
				     mode & ETM3_MODE_EXCLUDE_RANGES);
	etm3_forget_levels(&unit->caps, image);
	if (etmx_check_value(&unit->caps, ETMCR, reg[ETMCR], &unit->last_error) ||
	    ((mode & LEVEL_BITS) && add_level(unit, image, mode)))
		return -EINVAL;
	unit->staged.image = *image;

	if (wanted & ~fields)
		etmx_refuse(&unit->last_error, "mode bits 0x%x were dropped: this unit lacks them",
			    etm3_mode_of_control(wanted & ~fields));
	return 0;
}

struct etmx_file etm3_mode_files[] = {
	ETMX_RW(mode, .get = get_mode, .set = set_mode),
	{},
};
