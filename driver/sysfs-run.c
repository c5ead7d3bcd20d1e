// SPDX-License-Identifier: GPL-2.0
/* Runs of the staged configuration: enable_source and commit. */
#include <linux/cleanup.h>

#include "family.h"

static atomic_t runs;

/* Builds unit->spare from the staged configuration. Unless @will_run, perf may have the unit. */
static int build_run(struct etmx_unit *unit, bool will_run)
{
	struct etmx_run *run = &unit->spare;
	unsigned int reg;
	int ret;

	run->active = unit->staged.image;
	ret = etmx_complete_image(unit, &run->active, will_run) ?:
		      etmx_activate_image(&unit->caps, &run->active, &run->used, &unit->last_error);
	if (ret)
		return ret;

	run->live = run->active;
	for_each_set_bit(reg, unit->staged.written_live, ETMX_NR_REGS)
		run->live.reg[reg] = unit->final.reg[reg];
	return 0;
}

static void mark_applied(struct etmx_unit *unit)
{
	unit->applied = unit->staged.image;
	etmx_forget_live(&unit->staged);
}

static int begin_run(struct etmx_unit *unit, void *unused)
{
	unit->perf.event_id = 0;
	unit->run = unit->spare;
	return etmx_hw_begin(unit, &unit->last_error);
}

static int try_enable(struct etmx_unit *unit)
{
	int ret = build_run(unit, true);

	if (ret)
		return ret;

	/* Held until the module goes, so that it can be read after the run, for decoding. */
	ret = coresight_trace_id_get_cpu_id(unit->cpu);
	if (ret < 0)
		return etmx_refuse(&unit->last_error, ETMX_NO_TRACE_ID);
	unit->spare.trace_id = ret;

	ret = etmx_on_cpu(unit, begin_run, NULL);
	if (ret == -ENXIO)
		etmx_refuse(&unit->last_error, "the CPU is offline; bring it online first");
	return ret;
}

int etmx_sysfs_enable(struct etmx_unit *unit)
{
	int ret;

	guard(mutex)(&unit->lock);
	ret = try_enable(unit);
	if (ret) {
		dev_err(&unit->csdev->dev, "CPU%d: cannot enable: %s\n", unit->cpu,
			unit->last_error.text);
		return ret;
	}

	mark_applied(unit);
	atomic_inc(&runs);
	unit->in_sysfs_run = true;
	unit->ever_enabled = true;
	return 0;
}

static int end_run(struct etmx_unit *unit, void *unused)
{
	etmx_hw_end(unit);
	return 0;
}

void etmx_sysfs_disable(struct etmx_unit *unit)
{
	enum etmx_reg reg;

	guard(mutex)(&unit->lock);
	etmx_on_cpu_or_offline(unit, end_run, NULL);
	unit->in_sysfs_run = false;
	if (atomic_dec_and_test(&runs))
		etmx_freeze_lapse();

	/* A register that was staged anew during the run goes on showing that. */
	unit->final = unit->run.live;
	etmx_for_each_reg(reg, &unit->caps.has)
		if (etmx_live_bits(&unit->run.used, reg) &&
		    unit->staged.image.reg[reg] == unit->applied.reg[reg])
			__set_bit(reg, unit->staged.shows_final);
}

static void swap_runs(struct etmx_unit *unit)
{
	unsigned int reg;

	for (reg = 0; reg < ETMX_NR_REGS; reg++) {
		swap(unit->run.active.reg[reg], unit->spare.active.reg[reg]);
		swap(unit->run.live.reg[reg], unit->spare.live.reg[reg]);
	}
	swap(unit->run.used, unit->spare.used);
}

static int replace_run(struct etmx_unit *unit, void *unused)
{
	int ret;

	etmx_hw_pause(unit);
	swap_runs(unit);
	if (!cpu_online(unit->cpu))
		return 0;

	ret = etmx_hw_begin(unit, &unit->last_error);
	if (ret) {
		swap_runs(unit);
		etmx_hw_resume(unit);
	}
	return ret;
}

/* With no run to change, this only checks the configuration. */
int etmx_sysfs_commit(struct etmx_unit *unit)
{
	int ret;

	lockdep_assert_held(&unit->lock);
	ret = build_run(unit, unit->in_sysfs_run);
	if (ret || !unit->in_sysfs_run)
		return ret;

	ret = etmx_on_cpu_or_offline(unit, replace_run, NULL);
	if (!ret)
		mark_applied(unit);
	return ret;
}
