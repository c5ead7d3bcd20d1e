// SPDX-License-Identifier: GPL-2.0
/* Finding the units, and registering each with the CoreSight core as a source. */
#include <linux/amba/bus.h>
#include <linux/clk.h>
#include <linux/module.h>
#include <linux/pm_runtime.h>
#include <linux/property.h>

#include "etmx.h"

static int boot_enable;
module_param(boot_enable, int, 0444);
MODULE_PARM_DESC(boot_enable, "Start tracing at load, if a sink is already activated");

static int register_source(struct etmx_unit *unit)
{
	struct coresight_desc desc = {
		.type = CORESIGHT_DEV_TYPE_SOURCE,
		.subtype.source_subtype = CORESIGHT_DEV_SUBTYPE_SOURCE_PROC,
		.dev = unit->dev,
		.access = CSDEV_ACCESS_IOMEM(unit->base),
	};
	struct coresight_device *csdev;
	int ret;

	etmx_reset_staged(unit);
	ret = etmx_create_files(unit);
	if (ret)
		return ret;
	desc.groups = unit->files;
	desc.name = devm_kasprintf(unit->dev, GFP_KERNEL, "etm%d", unit->cpu);
	if (!desc.name)
		return -ENOMEM;
	desc.pdata = coresight_get_platform_data(unit->dev);
	if (IS_ERR(desc.pdata))
		return PTR_ERR(desc.pdata);

	csdev = etmx_register_source(unit, &desc);
	if (IS_ERR(csdev))
		return PTR_ERR(csdev);
	ret = etm_perf_symlink(csdev, true);
	if (ret) {
		etmx_unregister_source(csdev);
		WRITE_ONCE(unit->csdev, NULL);
		return ret;
	}

	WRITE_ONCE(unit->csdev, csdev);
	dev_info(&csdev->dev, "CPU%d: ETM v4.%lu\n", unit->cpu,
		 FIELD_GET(IDR1_MINOR, unit->caps.idr[1]));
	return 0;
}

/* The unit can be read only while its CPU is online, which need not be at probe. */
static int bring_up(struct etmx_unit *unit)
{
	int ret;

	if (!unit->csdev) {
		ret = pm_runtime_resume_and_get(unit->dev);
		if (ret)
			return ret;
		ret = etmx_on_cpu(unit, etmx_hw_identify, NULL);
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
	struct etmx_unit *unit = container_of(work, struct etmx_unit, online_work);

	unit->bring_up_error = bring_up(unit);
}

static void unregister_unit(struct etmx_unit *unit)
{
	etmx_power_detach(unit);
	cancel_work_sync(&unit->online_work);
	if (unit->csdev) {
		etm_perf_symlink(unit->csdev, false);
		etmx_unregister_source(unit->csdev);
		coresight_trace_id_put_cpu_id(unit->cpu);
	}
}

static int etmx_probe(struct amba_device *adev, const struct amba_id *id)
{
	struct device *dev = &adev->dev;
	struct etmx_unit *unit;
	int ret;

	unit = devm_kzalloc(dev, sizeof(*unit), GFP_KERNEL);
	if (!unit)
		return -ENOMEM;
	unit->dev = dev;
	unit->cpu = coresight_get_cpu(dev);
	if (unit->cpu < 0)
		return unit->cpu;
	unit->base = devm_ioremap_resource(dev, &adev->res);
	if (IS_ERR(unit->base))
		return PTR_ERR(unit->base);
	unit->atclk = devm_clk_get_optional_enabled(dev, "atclk");
	if (IS_ERR(unit->atclk))
		return PTR_ERR(unit->atclk);
	unit->skip_power_up = device_property_read_bool(dev, "qcom,skip-power-up");
	mutex_init(&unit->lock);
	INIT_WORK(&unit->online_work, bring_up_late);
	dev_set_drvdata(dev, unit);

	ret = etmx_power_attach(unit);
	if (ret)
		return dev_err_probe(dev, ret, "CPU%d already has an ETM\n", unit->cpu);

	/* Through the work item, so that it cannot race with the CPU coming online. */
	schedule_work(&unit->online_work);
	flush_work(&unit->online_work);
	ret = unit->bring_up_error;
	if (ret) {
		unregister_unit(unit);
		return ret;
	}
	etmx_freeze_set_in_use(unit->cpu, true);
	pm_runtime_put(dev);
	return 0;
}

static void etmx_remove(struct amba_device *adev)
{
	unregister_unit(dev_get_drvdata(&adev->dev));
	pm_runtime_get_noresume(&adev->dev);
}

static int etmx_runtime_suspend(struct device *dev)
{
	struct etmx_unit *unit = dev_get_drvdata(dev);

	etmx_freeze_set_in_use(unit->cpu, false);
	clk_disable_unprepare(unit->atclk);
	return 0;
}

static int etmx_runtime_resume(struct device *dev)
{
	struct etmx_unit *unit = dev_get_drvdata(dev);

	etmx_freeze_set_in_use(unit->cpu, true);
	return clk_prepare_enable(unit->atclk);
}

static const struct dev_pm_ops etmx_pm_ops = { RUNTIME_PM_OPS(etmx_runtime_suspend,
							      etmx_runtime_resume, NULL) };

static struct amba_cs_uci_id etmv4_uci = {
	.devarch = DEVARCH_ETMV4,
	.devarch_mask = DEVARCH_ANY_REVISION,
	.devtype = DEVTYPE_PE_TRACE,
};

#define BY_ID(pid)                           \
	{                                    \
		.id = (pid), .mask = 0xfffff \
	}
#define JEDEC_ASSIGNED BIT(19)

static const struct amba_id etmx_ids[] = {
	BY_ID(0xbb95d), /* Cortex-A53 */
	BY_ID(0xbb95e), /* Cortex-A57 */
	BY_ID(0xbb95a), /* Cortex-A72 */
	BY_ID(0xbb959), /* Cortex-A73 */
	/* Every later unit says what it is, and some share their ID with another kind of block. */
	{ .id = JEDEC_ASSIGNED, .mask = JEDEC_ASSIGNED, .data = &etmv4_uci },
	{}
};
MODULE_DEVICE_TABLE(amba, etmx_ids);

static struct amba_driver etmx_driver = {
	.drv = {
		.name = "coresight-etmx",
		.pm = pm_ptr(&etmx_pm_ops),
		/* Nothing could stop a run whose unit was unbound under it. */
		.suppress_bind_attrs = true,
	},
	.probe = etmx_probe,
	.remove = etmx_remove,
	.id_table = etmx_ids,
};

static int __init etmx_init(void)
{
	int ret = etmx_power_init();

	if (ret)
		return ret;
	ret = etmx_freeze_init();
	if (ret)
		goto exit_power;
	ret = amba_driver_register(&etmx_driver);
	if (ret)
		goto exit_freeze;
	return 0;

exit_freeze:
	etmx_freeze_exit();
exit_power:
	etmx_power_exit();
	return ret;
}
module_init(etmx_init);

static void __exit etmx_exit(void)
{
	amba_driver_unregister(&etmx_driver);
	etmx_freeze_exit();
	etmx_power_exit();
}
module_exit(etmx_exit);

MODULE_DESCRIPTION("Arm CoreSight ETMv4 trace source");
MODULE_LICENSE("GPL");
