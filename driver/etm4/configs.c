// SPDX-License-Identifier: GPL-2.0
/* Applying the core's named configurations in configfs. */
#include "../family.h"

/* The packet format is not a configuration's to choose: perf's decoder would not know. */
static enum etmx_reg reg_for_feature(unsigned int offset)
{
	enum etmx_reg reg;

	for (reg = TRCCONFIGR + 1; reg < ETMX_NR_REGS; reg++)
		if (etmx_reg_offset(reg) == offset)
			break;
	return reg;
}

static int load_feature(struct coresight_device *csdev, struct cscfg_feature_csdev *feature)
{
	struct etmx_unit *unit = dev_get_drvdata(csdev->dev.parent);
	int i;

	feature->drv_spinlock = &unit->family.configs.lock;
	for (i = 0; i < feature->nr_regs; i++) {
		const struct cscfg_regval_desc *desc = &feature->feat_desc->regs_desc[i];
		enum etmx_reg reg = reg_for_feature(desc->offset);
		bool is_narrow = !(desc->type & CS_CFG_REG_TYPE_VAL_64BIT);

		if (reg == ETMX_NR_REGS)
			return -EINVAL;
		if (reg == TRCEXTINSELR && etm4_is_ete(&unit->caps))
			reg = TRCEXTINSELRN;
		feature->regs_csdev[i].driver_regval = (u32 *)&unit->family.configs.image.reg[reg] +
						       (is_narrow &&
							IS_ENABLED(CONFIG_CPU_BIG_ENDIAN));
	}
	return 0;
}

static int check_nothing_is_lost(const struct etmx_caps *caps, const struct etmx_image *before,
				 const struct etmx_image *after, struct etmx_problem *problem)
{
	enum etmx_reg reg;

	etmx_for_each_reg(reg, &caps->has) {
		bool was_set = reg == TRCVICTLR ? (before->reg[reg] & EVENT_MASK) != EVENT_ALWAYS :
						  before->reg[reg] && reg != TRCSYNCPR;

		if (was_set && after->reg[reg] != before->reg[reg])
			return etmx_refuse(
				problem,
				"the configuration enabled in configfs would overwrite %s; disable it, or reset the unit",
				etmx_reg_name(reg).text);
	}
	return 0;
}

/* The caller must hold the unit's mode. Counters are the run's to keep, so the core is done at once. */
int etmx_apply_config(struct etmx_unit *unit, u32 id, int preset, struct etmx_image *image,
		      struct etmx_problem *problem)
{
	if (!etmx_has_configs())
		return etmx_refuse(problem,
				   "named configurations are off; 'etmctl doctor' says why");
	/* Pairs with etmx_configs_attach(). */
	if (!smp_load_acquire(&unit->family.configs.attached))
		return etmx_refuse(problem, "the unit is still being registered; try again");

	unit->family.configs.image = *image;
	if (cscfg_csdev_enable_active_config(unit->csdev, id, preset)) {
		cscfg_csdev_disable_active_config(unit->csdev);
		return etmx_refuse(problem, "the configuration has no preset %d", preset);
	}
	cscfg_csdev_disable_active_config(unit->csdev);

	if (check_nothing_is_lost(&unit->caps, image, &unit->family.configs.image, problem))
		return -EINVAL;
	*image = unit->family.configs.image;
	return 0;
}

static int apply_sysfs_config(struct etmx_unit *unit, struct etmx_image *image)
{
	unsigned long id;
	int preset;

	if (!ETMX_CORE_HAS_CONFIGS)
		return 0;
	cscfg_config_sysfs_get_active_cfg(&id, &preset);
	return id ? etmx_apply_config(unit, id, preset, image, &unit->last_error) : 0;
}

int etmx_complete_image(struct etmx_unit *unit, struct etmx_image *image, bool will_run)
{
	if (will_run && apply_sysfs_config(unit, image))
		return -EINVAL;
	etm4_find_pids_in_vmid(&unit->caps, image);
	return 0;
}

int etmx_configs_attach(struct etmx_unit *unit)
{
	struct cscfg_csdev_feat_ops ops = { .load_feat = load_feature };
	int ret;

	if (!etmx_has_configs())
		return 0;
	etmx_cscfg_lock_init(&unit->family.configs.lock);
	ret = cscfg_register_csdev(unit->csdev,
				   CS_CFG_MATCH_CLASS_SRC_ALL | CS_CFG_MATCH_CLASS_SRC_ETM4, &ops);
	/* Pairs with etmx_apply_config(). */
	smp_store_release(&unit->family.configs.attached, !ret);
	return ret;
}

void etmx_configs_detach(struct etmx_unit *unit)
{
	if (etmx_has_configs())
		cscfg_unregister_csdev(unit->csdev);
}
