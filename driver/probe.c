// SPDX-License-Identifier: GPL-2.0
/* A unit's life: from its device to a source that the CoreSight core knows, and back. */
#include <linux/cleanup.h>
#include <linux/clk.h>
#include <linux/module.h>
#include <linux/pm_runtime.h>
#include <linux/reboot.h>

#include "family.h"

static int boot_enable;
module_param(boot_enable, int, 0444);
MODULE_PARM_DESC(boot_enable, "Start tracing at load, if a sink is already activated");

/*
 * The core removes enable_source too late: after it has freed what that file uses, or else while it
 * holds the mutex that the file's users wait for. Removing it first waits for them.
 */
static void unregister_source(struct coresight_device *csdev)
{
	static const struct attribute enable_source = { .name = "enable_source" };

	sysfs_remove_file(&csdev->dev.kobj, &enable_source);
	coresight_unregister(csdev);
}

static int shut_down(struct etmx_unit *unit, void *unused)
{
	unit->is_shut_down = true;
	etmx_hw_pause(unit);
	return 0;
}

/*
 * After a kexec the hardware is as we leave it. Ending a sysfs run also makes the links and the sink
 * give up their claims. That must not wait for the bus's shutdown, which may take an ETR down first.
 */
static int stop_for_reboot(struct notifier_block *block, unsigned long action, void *unused)
{
	struct etmx_unit *unit = container_of(block, struct etmx_unit, reboot_notifier);

	etmx_disable_source(unit->csdev);
	guard(mutex)(&unit->lock);
	etmx_on_cpu_or_offline(unit, shut_down, NULL);
	return NOTIFY_OK;
}

static int register_source(struct etmx_unit *unit)
{
	struct coresight_desc desc = {
		.type = CORESIGHT_DEV_TYPE_SOURCE,
		.subtype.source_subtype = CORESIGHT_DEV_SUBTYPE_SOURCE_PROC,
		.dev = unit->dev,
	};
	struct coresight_device *csdev;
	int ret;

	etmx_reset_staged(unit);
	etmx_perf_offer_staged(unit);
	ret = etmx_create_files(unit);
	if (ret)
		return ret;
	desc.groups = unit->files;
	desc.name = devm_kasprintf(unit->dev, GFP_KERNEL, "%s%d", etmx_name_prefix(unit),
				   unit->cpu);
	if (!desc.name)
		return -ENOMEM;
	desc.pdata = coresight_get_platform_data(unit->dev);
	if (IS_ERR(desc.pdata))
		return PTR_ERR(desc.pdata);

	csdev = etmx_register_source(unit, &desc);
	if (IS_ERR(csdev))
		return PTR_ERR(csdev);
	WRITE_ONCE(unit->csdev, csdev);
	ret = etmx_configs_attach(unit);
	if (ret)
		goto unregister;
	ret = etm_perf_symlink(csdev, true);
	if (ret)
		goto detach_configs;
	unit->reboot_notifier.notifier_call = stop_for_reboot;
	register_reboot_notifier(&unit->reboot_notifier);

	etmx_announce(unit);
	return 0;

detach_configs:
	etmx_configs_detach(unit);
unregister:
	unregister_source(csdev);
	WRITE_ONCE(unit->csdev, NULL);
	return ret;
}

/* The unit can be read only while its CPU is online, which need not be at probe. */
static int bring_up(struct etmx_unit *unit)
{
	int ret;

	guard(mutex)(&unit->bring_up_lock);
	if (!unit->csdev) {
		ret = pm_runtime_resume_and_get(unit->dev);
		if (ret)
			return ret;
		ret = etmx_on_cpu(unit, etmx_identify, NULL);
		pm_runtime_put(unit->dev);
		if (ret == -ENXIO)
			return 0;
		ret = ret ?: register_source(unit);
		if (ret)
			return dev_err_probe(unit->dev, ret, "cannot register CPU%d's ETM\n",
					     unit->cpu);
	}

	if (boot_enable && !READ_ONCE(unit->ever_enabled))
		etmx_enable_source(unit->csdev);
	return 0;
}

static void bring_up_late(struct work_struct *work)
{
	bring_up(container_of(work, struct etmx_unit, online_work));
}

static void unregister_unit(struct etmx_unit *unit)
{
	etmx_power_detach(unit);
	cancel_work_sync(&unit->online_work);
	if (unit->csdev) {
		unregister_reboot_notifier(&unit->reboot_notifier);
		etm_perf_symlink(unit->csdev, false);
		etmx_configs_detach(unit);
		unregister_source(unit->csdev);
		coresight_trace_id_put_cpu_id(unit->cpu);
	}
}

static int map_registers(struct etmx_unit *unit, struct resource *registers)
{
	void __iomem *base;

	if (!registers)
		return 0;

	base = devm_ioremap_resource(unit->dev, registers);
	unit->access = CSDEV_ACCESS_IOMEM(base);
	return PTR_ERR_OR_ZERO(base);
}

/* Without @registers, it uses system registers. Takes over the caller's runtime PM reference. */
int etmx_probe(struct device *dev, struct resource *registers, struct clk *pclk)
{
	struct etmx_unit *unit;
	int ret;

	unit = devm_kzalloc(dev, sizeof(*unit), GFP_KERNEL);
	if (!unit)
		return -ENOMEM;
	unit->dev = dev;
	unit->cpu = coresight_get_cpu(dev);
	if (unit->cpu < 0)
		return unit->cpu;
	ret = map_registers(unit, registers) ?: etmx_read_firmware(unit);
	if (ret)
		return ret;
	unit->pclk = pclk;
	unit->atclk = devm_clk_get_optional_enabled(dev, "atclk");
	if (IS_ERR(unit->atclk))
		return PTR_ERR(unit->atclk);
	raw_spin_lock_init(&unit->perf.staged_lock);
	mutex_init(&unit->bring_up_lock);
	mutex_init(&unit->lock);
	INIT_WORK(&unit->online_work, bring_up_late);
	dev_set_drvdata(dev, unit);

	ret = etmx_power_attach(unit);
	if (ret)
		return dev_err_probe(dev, ret, "CPU%d already has an ETM\n", unit->cpu);

	ret = bring_up(unit);
	if (ret) {
		unregister_unit(unit);
		return ret;
	}
	etmx_freeze_set_in_use(unit->cpu, true);
	pm_runtime_put(dev);
	return 0;
}

void etmx_remove(struct device *dev)
{
	unregister_unit(dev_get_drvdata(dev));
	pm_runtime_get_noresume(dev);
}

static int etmx_runtime_suspend(struct device *dev)
{
	struct etmx_unit *unit = dev_get_drvdata(dev);

	etmx_freeze_set_in_use(unit->cpu, false);
	clk_disable_unprepare(unit->atclk);
	clk_disable_unprepare(unit->pclk);
	return 0;
}

static int etmx_runtime_resume(struct device *dev)
{
	struct etmx_unit *unit = dev_get_drvdata(dev);
	int ret = clk_prepare_enable(unit->pclk);

	if (ret)
		return ret;
	ret = clk_prepare_enable(unit->atclk);
	if (ret)
		clk_disable_unprepare(unit->pclk);
	etmx_freeze_set_in_use(unit->cpu, !ret);
	return ret;
}

const struct dev_pm_ops etmx_pm_ops = { RUNTIME_PM_OPS(etmx_runtime_suspend, etmx_runtime_resume,
						       NULL) };
