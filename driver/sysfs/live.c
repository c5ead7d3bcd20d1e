// SPDX-License-Identifier: GPL-2.0
/* live/ and stats/: what the hardware and the power management have done. */
#include "file.h"

/* These bits are UNKNOWN while the unit runs, so it has to stop for a moment. */
static int read_live(struct etmx_unit *unit, void *unused)
{
	if (cpu_online(unit->cpu)) {
		etmx_hw_pause(unit);
		etmx_hw_resume(unit);
	}
	unit->final = unit->run.live;
	return 0;
}

int etmx_get_live(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	enum etmx_reg reg = etmx_file_reg(unit, file);

	if (unit->in_sysfs_run)
		etmx_on_cpu_or_offline(unit, read_live, NULL);

	if (unit->in_sysfs_run || test_bit(reg, unit->staged.written_live))
		*value = etmx_get(file->mask, unit->final.reg[reg]);
	else
		*value = etmx_get(file->mask, etmx_staged_or_final(unit, reg));
	return 0;
}

static int set_live(struct etmx_unit *unit, const struct etmx_file *file, u64 value)
{
	if (unit->in_sysfs_run)
		return etmx_fail(
			unit, -EBUSY,
			"live/ sets where the next run begins, so disable the source first");
	if (value > etmx_get(file->mask, file->mask))
		return etmx_fail(unit, -EINVAL, "live/%s takes at most 0x%llx",
				 file->attr.attr.name, etmx_get(file->mask, file->mask));

	unit->final.reg[file->reg] = etmx_replace(file->mask, 0, value);
	__set_bit(file->reg, unit->staged.written_live);
	return 0;
}

bool etmx_live_file(enum etmx_reg reg, struct etmx_file *file, struct etmx_name *name)
{
	const struct etmx_bank *bank = etmx_bank_of(reg);

	if (!bank->live)
		return false;

	*name = etmx_live_name(reg);
	*file = (struct etmx_file)ETMX_FIELD(live, reg, bank->live, .get = etmx_get_live,
					     .set = set_live, .flags = ETMX_ALWAYS_ACTS);
	/* Reading interrupts the trace, which is not for everyone to do. */
	file->attr.attr.mode = 0600;
	return true;
}

int etmx_get_final(struct etmx_unit *unit, const struct etmx_file *file, u64 *value)
{
	*value = etmx_get(file->mask, etmx_staged_or_final(unit, etmx_file_reg(unit, file)));
	return 0;
}

int etmx_set_initial(struct etmx_unit *unit, const struct etmx_file *file, u64 value)
{
	enum etmx_reg reg = etmx_file_reg(unit, file);
	int ret = 0;

	if (value != unit->staged.image.reg[reg])
		ret = etmx_set_field(unit, file, value);
	if (!ret)
		__clear_bit(reg, unit->staged.shows_final);
	return ret;
}

static int read_stats(struct etmx_unit *unit, void *stats)
{
	if (cpu_online(unit->cpu))
		etmx_hw_recover(unit);
	*(struct etmx_stats *)stats = unit->stats;
	return 0;
}

static ssize_t show_stat(struct etmx_unit *unit, const struct etmx_file *file, char *text)
{
	struct etmx_stats stats;

	etmx_on_cpu_or_offline(unit, read_stats, &stats);
	return sysfs_emit(text, "%lu\n", *(unsigned long *)((char *)&stats + file->arg));
}

#define STAT(name) ETMX_RO(name, .show = show_stat, .arg = offsetof(struct etmx_stats, name))

struct etmx_file etmx_stats_files[] = {
	STAT(saves), STAT(restores), STAT(power_losses), STAT(failures), {},
};
