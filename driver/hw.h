/* SPDX-License-Identifier: GPL-2.0 */
/* Reaching a unit's registers, by memory or by system instructions. */
#ifndef ETMX_HW_H
#define ETMX_HW_H

#include "family.h"

#define OSLSR_OSLK BIT(1)
#define OSLSR_OSLM (BIT(4) | BIT(3) | BIT(0))
/* The lock is the unit's own, which then has a PDCR too. */
#define OSLSR_OSLM_OWN BIT(3)
#define PDCR_PU	       BIT(3)

/* A 32-bit kernel has none of the core's relaxed accessors. */
static inline u32 etmx_read(struct etmx_unit *unit, unsigned int offset)
{
	if (!unit->access.io_mem)
		return unit->access.read(offset, true, false);
	return readl_relaxed(unit->access.base + offset);
}

static inline void etmx_write(struct etmx_unit *unit, unsigned int offset, u32 value)
{
	if (unit->access.io_mem)
		writel_relaxed(value, unit->access.base + offset);
	else
		unit->access.write(value, offset, true, false);
}

/* Memory-mapped accesses are in order without this. */
static inline void etmx_hw_synchronise(struct etmx_unit *unit)
{
	if (!unit->access.io_mem)
		isb();
}

/* Until the bits @mask of the register at @offset are @wanted. */
int etmx_hw_wait(struct etmx_unit *unit, unsigned int offset, u32 mask, u32 wanted);
/* The resources whose registers the run must be given, and what each of those gets. */
const struct etmx_resources *etmx_hw_wanted(const struct etmx_unit *unit);
u64 etmx_hw_value(const struct etmx_run *run, enum etmx_reg reg);
void etmx_hw_lock(struct etmx_unit *unit);
void etmx_hw_clear_stale_claim(struct etmx_unit *unit);

#endif
