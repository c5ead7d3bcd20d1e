/* SPDX-License-Identifier: GPL-2.0 */
/* Reaching a unit's registers, by memory or by system instructions. */
#ifndef ETMX_HW_H
#define ETMX_HW_H

#include "etmx.h"

static inline u32 etmx_read(struct etmx_unit *unit, unsigned int offset)
{
	return csdev_access_relaxed_read32(&unit->access, offset);
}

static inline void etmx_write(struct etmx_unit *unit, unsigned int offset, u32 value)
{
	csdev_access_relaxed_write32(&unit->access, value, offset);
}

/* Accesses to one device stay in order, so the locks need no barrier of their own. */
static inline void etmx_hw_unlock(struct etmx_unit *unit)
{
	if (unit->access.io_mem)
		etmx_write(unit, TRCLAR, CORESIGHT_UNLOCK);
}

static inline void etmx_hw_lock(struct etmx_unit *unit)
{
	if (unit->access.io_mem)
		etmx_write(unit, TRCLAR, 0);
}

void etmx_hw_clear_os_lock(struct etmx_unit *unit);

#endif
