/* SPDX-License-Identifier: GPL-2.0 */
/* The bits of the `mode` file, and the register fields behind them. */
#ifndef ETM4_ARCH_MODE_H
#define ETM4_ARCH_MODE_H

#include "regs.h"

#define MODE_EXCLUDE_RANGES   BIT(0)
#define MODE_LOADS_STORES     GENMASK(2, 1)
#define MODE_LOADS_AND_STORES BIT(3)
#define MODE_Q_ELEMENTS	      GENMASK(14, 13)
#define MODE_EXCLUDE_KERNEL   BIT(30)
#define MODE_EXCLUDE_USER     BIT(31)

struct etm4_mode_field {
	u32 mode;
	enum etmx_reg reg;
	u32 mask;
};

/* Ends with an empty row. */
extern const struct etm4_mode_field etm4_mode_fields[];

/* Every bit but MODE_EXCLUDE_RANGES, which has no register. */
u32 etm4_mode_of(const struct etmx_caps *caps, const struct etmx_image *image);

#endif
