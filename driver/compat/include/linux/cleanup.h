/* SPDX-License-Identifier: GPL-2.0 */
/* For updates of 5.10 and 5.15 from before it: only the guards that the driver uses. */
#ifndef ETMX_COMPAT_CLEANUP_H
#define ETMX_COMPAT_CLEANUP_H

#include <linux/irqflags.h>
#include <linux/mutex.h>
#include <linux/rcupdate.h>
#include <linux/slab.h>

#define guard(kind)              \
	void *__UNIQUE_ID(guard) \
		__attribute__((__cleanup__(etmx_leave_##kind), __unused__)) = etmx_enter_##kind

static inline void *etmx_enter_mutex(struct mutex *lock)
{
	mutex_lock(lock);
	return lock;
}

static inline void etmx_leave_mutex(void **lock)
{
	mutex_unlock(*lock);
}

static inline void *etmx_enter_rcu(void)
{
	rcu_read_lock();
	return NULL;
}

static inline void etmx_leave_rcu(void **unused)
{
	rcu_read_unlock();
}

static inline void *etmx_enter_irqsave(void)
{
	unsigned long flags;

	local_irq_save(flags);
	return (void *)flags;
}

static inline void etmx_leave_irqsave(void **saved)
{
	unsigned long flags = (unsigned long)*saved;

	local_irq_restore(flags);
}

#define __free(how)	     __attribute__((__cleanup__(etmx_##how)))
#define no_free_ptr(pointer) xchg_relaxed(&(pointer), NULL)

static inline void etmx_kfree(void *pointer)
{
	kfree(*(void **)pointer);
}

#endif
