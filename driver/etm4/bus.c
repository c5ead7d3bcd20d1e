// SPDX-License-Identifier: GPL-2.0
/* The devices that are ETMv4s or ETEs: AMBA ones, and platform ones from ACPI or a device tree. */
#include <linux/clk.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/pm_runtime.h>

#include "../family.h"

static struct amba_cs_uci_id etmv4_uci = {
	.devarch = DEVARCH_ETMV4,
	.devarch_mask = DEVARCH_ANY_REVISION,
	.devtype = DEVTYPE_PE_TRACE,
};

#define JEDEC_ASSIGNED BIT(19)

const struct amba_id etmx_amba_ids[] = {
	ETMX_AMBA_ID(0xbb95d), /* Cortex-A53 */
	ETMX_AMBA_ID(0xbb95e), /* Cortex-A57 */
	ETMX_AMBA_ID(0xbb95a), /* Cortex-A72 */
	ETMX_AMBA_ID(0xbb959), /* Cortex-A73 */
	/* Every later unit says what it is, and some share their ID with another kind of block. */
	{ .id = JEDEC_ASSIGNED, .mask = JEDEC_ASSIGNED, .data = &etmv4_uci },
	{}
};
MODULE_DEVICE_TABLE(amba, etmx_amba_ids);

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

static ETMX_PLATFORM_REMOVE_TYPE etmx_platform_remove(struct platform_device *pdev)
{
	pm_runtime_get_sync(&pdev->dev);
	etmx_remove(&pdev->dev);
	pm_runtime_put_noidle(&pdev->dev);
	end_runtime_pm(&pdev->dev);
	return ETMX_PLATFORM_REMOVED;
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
	.driver = { ETMX_DRIVER_COMMON, .of_match_table = etmx_of_ids,
		    .acpi_match_table = etmx_acpi_ids },
	.probe = etmx_platform_probe,
	.remove = etmx_platform_remove,
};

int etmx_other_buses_init(void)
{
	return platform_driver_register(&etmx_platform_driver);
}

void etmx_other_buses_exit(void)
{
	platform_driver_unregister(&etmx_platform_driver);
}
