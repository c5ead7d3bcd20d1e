// SPDX-License-Identifier: GPL-2.0
/* The module, and the devices that it binds: AMBA ones, and platform ones from ACPI or a device tree. */
#include <linux/amba/bus.h>
#include <linux/clk.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/pm_runtime.h>

#include "etmx.h"

/* Nothing could stop a run whose unit was unbound under it. */
#define DRIVER_COMMON \
	.name = "coresight-etmx", .pm = pm_ptr(&etmx_pm_ops), .suppress_bind_attrs = true

static int etmx_amba_probe(struct amba_device *adev, const struct amba_id *id)
{
	return etmx_probe(&adev->dev, &adev->res, NULL);
}

static void etmx_amba_remove(struct amba_device *adev)
{
	etmx_remove(&adev->dev);
}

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

static struct amba_driver etmx_amba_driver = {
	.drv = { DRIVER_COMMON },
	.probe = etmx_amba_probe,
	.remove = etmx_amba_remove,
	.id_table = etmx_ids,
};

static void end_runtime_pm(struct device *dev)
{
	pm_runtime_disable(dev);
	pm_runtime_set_suspended(dev);
	pm_runtime_put_noidle(dev);
}

/* These two do for the clock and runtime PM what the AMBA bus would. */
static int etmx_platform_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	struct clk *pclk = devm_clk_get_optional_enabled(dev, "apb_pclk");
	int ret;

	if (IS_ERR(pclk))
		return PTR_ERR(pclk);

	pm_runtime_get_noresume(dev);
	pm_runtime_set_active(dev);
	pm_runtime_enable(dev);
	ret = etmx_probe(dev, platform_get_resource(pdev, IORESOURCE_MEM, 0), pclk);
	if (ret)
		end_runtime_pm(dev);
	return ret;
}

static void etmx_platform_remove(struct platform_device *pdev)
{
	pm_runtime_get_sync(&pdev->dev);
	etmx_remove(&pdev->dev);
	pm_runtime_put_noidle(&pdev->dev);
	end_runtime_pm(&pdev->dev);
}

static const struct of_device_id etmx_of_ids[] = {
	{ .compatible = "arm,coresight-etm4x-sysreg" },
	{ .compatible = "arm,embedded-trace-extension" },
	{},
};
MODULE_DEVICE_TABLE(of, etmx_of_ids);

static const struct acpi_device_id etmx_acpi_ids[] = {
	{ "ARMHC500" },
	{},
};
MODULE_DEVICE_TABLE(acpi, etmx_acpi_ids);

static struct platform_driver etmx_platform_driver = {
	.driver = { DRIVER_COMMON, .of_match_table = etmx_of_ids,
		    .acpi_match_table = etmx_acpi_ids },
	.probe = etmx_platform_probe,
	.ETMX_VOID_REMOVE = etmx_platform_remove,
};

static int __init etmx_init(void)
{
	int ret = etmx_power_init();

	if (ret)
		return ret;
	ret = etmx_configs_init();
	if (ret)
		goto exit_power;
	ret = etmx_freeze_init();
	if (ret)
		goto exit_configs;
	ret = amba_driver_register(&etmx_amba_driver);
	if (ret)
		goto exit_freeze;
	ret = platform_driver_register(&etmx_platform_driver);
	if (ret)
		goto unregister_amba;
	return 0;

unregister_amba:
	amba_driver_unregister(&etmx_amba_driver);
exit_freeze:
	etmx_freeze_exit();
exit_configs:
	etmx_configs_exit();
exit_power:
	etmx_power_exit();
	return ret;
}
module_init(etmx_init);

static void __exit etmx_exit(void)
{
	platform_driver_unregister(&etmx_platform_driver);
	amba_driver_unregister(&etmx_amba_driver);
	etmx_freeze_exit();
	etmx_configs_exit();
	etmx_power_exit();
}
module_exit(etmx_exit);

MODULE_DESCRIPTION("Arm CoreSight ETMv4 and ETE trace source");
MODULE_LICENSE("GPL");
