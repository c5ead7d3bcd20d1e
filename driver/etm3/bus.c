// SPDX-License-Identifier: GPL-2.0
/* The devices that are PTMs or ETMv3s. All are on the AMBA bus. */
#include <linux/module.h>

#include "../family.h"

const struct amba_id etmx_amba_ids[] = { ETMX_AMBA_ID(0xbb921), /* Cortex-A8 */
					 ETMX_AMBA_ID(0xbb955), /* Cortex-A5 */
					 ETMX_AMBA_ID(0xbb956), /* Cortex-A7 */
					 ETMX_AMBA_ID(0xbb950), /* Cortex-A9 */
					 ETMX_AMBA_ID(0xbb95f), /* Cortex-A15 */
					 ETMX_AMBA_ID(0xb006f), /* Krait */
					 {} };
MODULE_DEVICE_TABLE(amba, etmx_amba_ids);

int etmx_other_buses_init(void)
{
	return 0;
}

void etmx_other_buses_exit(void)
{
}
