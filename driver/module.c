// SPDX-License-Identifier: GPL-2.0
/* The module, and its AMBA driver. */
#include <linux/module.h>

#include "family.h"

static int etmx_amba_probe(struct amba_device *adev, const struct amba_id *id)
{
	return etmx_probe(&adev->dev, &adev->res, NULL);
}

static ETMX_AMBA_REMOVE_TYPE etmx_amba_remove(struct amba_device *adev)
{
	etmx_remove(&adev->dev);
	return ETMX_AMBA_REMOVED;
}

static struct amba_driver etmx_amba_driver = {
	.drv = { ETMX_DRIVER_COMMON },
	.probe = etmx_amba_probe,
	.remove = etmx_amba_remove,
	.id_table = etmx_amba_ids,
};

static int __init etmx_init(void)
{
	int ret = etmx_check_layouts() ?: etmx_power_init();

	if (ret)
		return ret;
	ret = etmx_own_config_init();
	if (ret)
		goto exit_power;
	ret = etmx_freeze_init();
	if (ret)
		goto exit_config;
	ret = amba_driver_register(&etmx_amba_driver);
	if (ret)
		goto exit_freeze;
	ret = etmx_other_buses_init();
	if (ret)
		goto unregister_amba;
	return 0;

unregister_amba:
	amba_driver_unregister(&etmx_amba_driver);
exit_freeze:
	etmx_freeze_exit();
exit_config:
	etmx_own_config_exit();
exit_power:
	etmx_power_exit();
	return ret;
}
module_init(etmx_init);

static void __exit etmx_exit(void)
{
	etmx_other_buses_exit();
	amba_driver_unregister(&etmx_amba_driver);
	etmx_freeze_exit();
	etmx_own_config_exit();
	etmx_power_exit();
}
module_exit(etmx_exit);

MODULE_DESCRIPTION("Arm CoreSight " ETMX_FAMILY_NAME " trace source");
MODULE_LICENSE("GPL");
