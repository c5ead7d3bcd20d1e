/* SPDX-License-Identifier: GPL-2.0 */
/* What the driver keeps, and the names that it uses, for an ETMv4 or an ETE. */
#ifndef ETM4_UNIT_H
#define ETM4_UNIT_H

#include "../compat/syscfg.h"
#include "arch/image.h"

#define ETMX_FAMILY_NAME	  "ETMv4 and ETE"
#define ETMX_REG_PREFIX		  "TRC"
#define ETMX_NEVER_IDLE		  "TRCSTATR.IDLE never rose"
#define ETMX_NEVER_BUSY		  "TRCSTATR.IDLE never fell"
#define ETMX_MAINLINE		  "coresight-etm4x"
#define ETMX_MAINLINE_INITCALL	  "etm4x_init"
#define ETMX_MAINLINE_IS_BUILT_IN IS_BUILTIN(CONFIG_CORESIGHT_SOURCE_ETM4X)

/* Registers that are the driver's own business, or only describe the unit. */
#define TRCPRGCTLR  0x004
#define TRCSTATR    0x00c
#define TRCRSR	    0x028
#define TRCTRACEIDR 0x040
#define TRCIDR(n)   ((n) < 8 ? 0x1e0 + 4 * (n) : 0x160 + 4 * (n))
#define TRCDEVARCH  0xfbc
#define TRCDEVID    0xfc8
#define TRCDEVTYPE  0xfcc

#define DEVARCH_ETMV4	     0x47704a13
#define DEVARCH_ETE	     0x47705a13
#define DEVARCH_REVISION     GENMASK(19, 16)
#define DEVARCH_ANY_REVISION 0xfff0ffff
#define DEVTYPE_PE_TRACE     0x13

/* Where the core writes a configfs configuration. */
struct etmx_configs {
	etmx_cscfg_lock_t lock;
	struct etmx_image image;
	bool attached;
};

/**
 * struct etmx_family_data - what only such a unit has
 * @skip_power_up:	TRCPDCR must not be touched
 * @throttles_commit:	the CPU must be slowed down, or the trace overflows
 * @has_trfcr:		the CPU can prohibit trace
 * @devarch:		TRCDEVARCH
 * @single_shot_abilities: the read-only bits of each TRCSSCSR
 * @configs:		see struct etmx_configs
 */
struct etmx_family_data {
	bool skip_power_up;
	bool throttles_commit;
	bool has_trfcr;
	u32 devarch;
	u8 single_shot_abilities[ETMX_MAX_SINGLE_SHOTS];
	struct etmx_configs configs;
};

/* sysreg.c */
u64 etm4_sysreg_read(u32 offset, bool relaxed, bool is_64bit);
void etm4_sysreg_write(u64 value, u32 offset, bool relaxed, bool is_64bit);

#endif
