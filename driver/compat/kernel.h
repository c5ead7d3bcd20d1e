/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The driver is written for Linux 6.12. This header, forced into every file,
 * gives other kernels 6.12's names where the meaning is the same.
 */
#ifndef ETMX_COMPAT_KERNEL_H
#define ETMX_COMPAT_KERNEL_H

#include "probed.h"
#include "linux-5.h"

#ifndef HAVE_AMBA_OWNER
#include <linux/amba/bus.h>
#include <linux/module.h>

/* Without an owner, the module could be unloaded in the middle of a run. */
static inline int etmx_amba_driver_register(struct amba_driver *driver)
{
	driver->drv.owner = THIS_MODULE;
	return amba_driver_register(driver);
}

#define amba_driver_register etmx_amba_driver_register
#endif

/* The type that each bus's remove() returns, and the value. */
#ifdef HAVE_AMBA_VOID_REMOVE
#define ETMX_AMBA_REMOVE_TYPE void
#define ETMX_AMBA_REMOVED
#else
#define ETMX_AMBA_REMOVE_TYPE int
#define ETMX_AMBA_REMOVED     0
#endif

#ifdef HAVE_PLATFORM_VOID_REMOVE
#define ETMX_PLATFORM_REMOVE_TYPE void
#define ETMX_PLATFORM_REMOVED
#else
#define ETMX_PLATFORM_REMOVE_TYPE int
#define ETMX_PLATFORM_REMOVED	  0
#endif

/* What a binary attribute's group holds, and its read() takes. */
#ifdef HAVE_CONST_BIN_ATTRIBUTE
#define ETMX_BIN_ATTRIBUTE const struct bin_attribute
#else
#define ETMX_BIN_ATTRIBUTE struct bin_attribute
#endif

#ifndef HAVE_HRTIMER_SETUP
#include <linux/hrtimer.h>

static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

/* What a uprobe's handler takes. */
#ifdef HAVE_UPROBE_COOKIE
#define ETMX_UPROBE_PARAMETERS struct uprobe_consumer *self, struct pt_regs *regs, __u64 *cookie
#else
#define ETMX_UPROBE_PARAMETERS struct uprobe_consumer *self, struct pt_regs *regs
#endif

#ifndef HAVE_UPROBE_HANDLE
#include <linux/slab.h>
#include <linux/uprobes.h>

/* This kernel knows a probe by its place, so the handle has to remember that. */
struct etmx_uprobe_place {
	struct inode *inode;
	loff_t offset;
};

static inline struct uprobe *etmx_uprobe_register(struct inode *inode, loff_t offset,
						  loff_t counter_offset,
						  struct uprobe_consumer *consumer)
{
	struct etmx_uprobe_place *place = kmalloc(sizeof(*place), GFP_KERNEL);
	int ret;

	if (!place)
		return ERR_PTR(-ENOMEM);
	*place = (struct etmx_uprobe_place){ .inode = inode, .offset = offset };
	ret = uprobe_register_refctr(inode, offset, counter_offset, consumer);
	if (ret) {
		kfree(place);
		return ERR_PTR(ret);
	}
	return (struct uprobe *)place;
}

#define uprobe_register etmx_uprobe_register

static inline void uprobe_unregister_nosync(struct uprobe *uprobe, struct uprobe_consumer *consumer)
{
	struct etmx_uprobe_place *place = (struct etmx_uprobe_place *)uprobe;

	uprobe_unregister(place->inode, place->offset, consumer);
	kfree(place);
}

/* uprobe_unregister() has already waited for the handlers. */
static inline void uprobe_unregister_sync(void)
{
}
#endif

#endif
