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

/* Any access to a trace register comes after this. Management registers can be read without. */
void etmx_hw_unlock(struct etmx_unit *unit);
void etmx_hw_lock(struct etmx_unit *unit);
void etmx_hw_clear_stale_claim(struct etmx_unit *unit);

#endif
