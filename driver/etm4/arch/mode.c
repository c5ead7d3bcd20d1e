// SPDX-License-Identifier: GPL-2.0
/* The table from each bit of the `mode` file to its register field. */
#include "mode.h"

const struct etm4_mode_field etm4_mode_fields[] = {
	{ MODE_LOADS_STORES, TRCCONFIGR, CONFIGR_INSTP0 },
	{ BIT(4), TRCCONFIGR, CONFIGR_BB },
	{ BIT(5), TRCCONFIGR, CONFIGR_CCI },
	{ BIT(6), TRCCONFIGR, CONFIGR_CID },
	{ BIT(7), TRCCONFIGR, CONFIGR_VMID },
	{ GENMASK(10, 8), TRCCONFIGR, CONFIGR_COND },
	{ BIT(11), TRCCONFIGR, CONFIGR_TS },
	{ BIT(12), TRCCONFIGR, CONFIGR_RS },
	{ MODE_Q_ELEMENTS, TRCCONFIGR, CONFIGR_QE },
	{ BIT(19), TRCEVENTCTL1R, EVENTCTL1R_ATB },
	{ BIT(20), TRCEVENTCTL1R, EVENTCTL1R_LPOVERRIDE },
	{ BIT(21), TRCSTALLCTLR, STALLCTLR_ISTALL },
	{ BIT(23), TRCSTALLCTLR, STALLCTLR_INSTPRIORITY },
	{ BIT(24), TRCSTALLCTLR, STALLCTLR_NOOVERFLOW },
	{ BIT(25), TRCVICTLR, VICTLR_TRCRESET },
	{ BIT(26), TRCVICTLR, VICTLR_TRCERR },
	{ BIT(27), TRCVICTLR, VICTLR_SSSTATUS },
	{},
};

u32 etm4_mode_of(const struct etmx_caps *caps, const struct etmx_image *image)
{
	const struct etm4_mode_field *field;
	u32 mode = 0;

	for (field = etm4_mode_fields; field->mode; field++)
		mode = etmx_replace(field->mode, mode,
				    etmx_get(field->mask, image->reg[field->reg]));
	if (image->reg[TRCVICTLR] & VICTLR_EXCLUDE_EL(caps->kernel_el))
		mode |= MODE_EXCLUDE_KERNEL;
	if (image->reg[TRCVICTLR] & VICTLR_EXCLUDE_EL(0))
		mode |= MODE_EXCLUDE_USER;
	return mode;
}
