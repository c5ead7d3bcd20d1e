/* SPDX-License-Identifier: GPL-2.0 */
/* What the driver keeps, and the names that it uses, for a PTM or an ETMv3. */
#ifndef ETM3_UNIT_H
#define ETM3_UNIT_H

#include "arch/image.h"

#define ETMX_FAMILY_NAME	  "PTM and ETMv3"
#define ETMX_REG_PREFIX		  "ETM"
#define ETMX_NEVER_IDLE		  "the programming bit never rose in ETMSR"
#define ETMX_NEVER_BUSY		  "the programming bit never fell in ETMSR"
#define ETMX_MAINLINE		  "coresight-etm3x"
#define ETMX_MAINLINE_INITCALL	  "etm_init"
#define ETMX_MAINLINE_IS_BUILT_IN IS_BUILTIN(CONFIG_CORESIGHT_SOURCE_ETM3X)

/* Offsets of the registers that are the driver's own business, or only describe the unit. */
#define ETMCR_AT       0x000
#define ETMCCR_AT      0x004
#define ETMSR_AT       0x010
#define ETMSCR_AT      0x014
#define ETMIDR_AT      0x1e4
#define ETMCCER_AT     0x1e8
#define ETMTRACEIDR_AT 0x200

#define ETMCR_PROGRAMMING BIT(10)
#define ETMCR_PORT_ON	  BIT(11)
/* An ETMv3's port size and mode, which the SoC chooses. */
#define ETMCR_PORT (GENMASK(6, 4) | BIT(13) | GENMASK(17, 16) | BIT(21))

/**
 * struct etmx_family_data - what only such a unit has
 * @port:	the bits of ETMCR that every run has
 */
struct etmx_family_data {
	u32 port;
};

#endif
