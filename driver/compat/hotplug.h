/* SPDX-License-Identifier: GPL-2.0 */
/* Who follows a CPU through idle and hotplug: the driver, or the CoreSight core. */
#ifndef ETMX_COMPAT_HOTPLUG_H
#define ETMX_COMPAT_HOTPLUG_H

#include <linux/amba/bus.h>
#include <linux/cpu.h>

#include "../etmx.h"

#ifdef HAVE_CORESIGHT_POWER

/* It calls etmx_power_save() and etmx_power_restore(), if etmx_saves_in_idle(). */
#define ETMX_CORE_FOLLOWS_IDLE true

/*
 * The core ends a run before its CPU goes offline, and needs the unit's lock to do so. That lock
 * is therefore enough, and the hotplug lock, which the core already holds, would deadlock.
 */
static inline void etmx_hotplug_lock(void)
{
}

static inline void etmx_hotplug_unlock(void)
{
}

static inline int etmx_follow_hotplug(int (*coming_up)(unsigned int cpu),
				      int (*going_down)(unsigned int cpu))
{
	return driver_find(ETMX_MAINLINE, &amba_bustype) ? -EBUSY : 0;
}

static inline void etmx_unfollow_hotplug(void)
{
}

#else

#define ETMX_CORE_FOLLOWS_IDLE false

static inline void etmx_hotplug_lock(void)
{
	cpus_read_lock();
}

static inline void etmx_hotplug_unlock(void)
{
	cpus_read_unlock();
}

/* Fails if another ETM driver is loaded, since this state has a single owner. */
static inline int etmx_follow_hotplug(int (*coming_up)(unsigned int cpu),
				      int (*going_down)(unsigned int cpu))
{
	return cpuhp_setup_state_nocalls(CPUHP_AP_ARM_CORESIGHT_STARTING, "arm/etmx:starting",
					 coming_up, going_down);
}

static inline void etmx_unfollow_hotplug(void)
{
	cpuhp_remove_state_nocalls(CPUHP_AP_ARM_CORESIGHT_STARTING);
}

#endif

#endif
