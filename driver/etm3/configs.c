// SPDX-License-Identifier: GPL-2.0
/* The core's named configurations in configfs, none of which is for a PTM or an ETMv3. */
#include "../family.h"

int etmx_configs_attach(struct etmx_unit *unit)
{
	return 0;
}

void etmx_configs_detach(struct etmx_unit *unit)
{
}

int etmx_apply_config(struct etmx_unit *unit, u32 id, int preset, struct etmx_image *image,
		      struct etmx_problem *problem)
{
	return etmx_refuse(
		problem,
		"that configuration is for ETMv4; run 'etmctl set', and use cs_etm/etmctl/");
}

int etmx_complete_image(struct etmx_unit *unit, struct etmx_image *image, bool will_run)
{
	return 0;
}
