/* SPDX-License-Identifier: GPL-2.0 */
/* What the driver uses, and some or all updates of Linux 5.10 and 5.15 lack. */
#ifndef ETMX_COMPAT_LINUX_5_H
#define ETMX_COMPAT_LINUX_5_H

#include <linux/clk.h>
#include <linux/device.h>
#include <linux/irq_work.h>
#include <linux/pid_namespace.h>
#include <linux/pm.h>
#include <linux/signal.h>
#include <linux/sysfs.h>

#ifndef HAVE_INIT_PID_NS_TEST
static inline bool task_is_in_init_pid_ns(struct task_struct *task)
{
	return task_active_pid_ns(task) == &init_pid_ns;
}
#endif

#ifndef HAVE_ENABLED_CLOCKS
static inline void etmx_disable_clock(void *clock)
{
	clk_disable_unprepare(clock);
}

static inline struct clk *devm_clk_get_optional_enabled(struct device *dev, const char *name)
{
	struct clk *clock = devm_clk_get_optional(dev, name);
	int ret = PTR_ERR_OR_ZERO(clock) ?: clk_prepare_enable(clock);

	ret = ret ?: devm_add_action_or_reset(dev, etmx_disable_clock, clock);
	return ret ? ERR_PTR(ret) : clock;
}
#endif

#ifndef RUNTIME_PM_OPS
#define RUNTIME_PM_OPS(suspend, resume, idle) \
	.runtime_suspend = (suspend), .runtime_resume = (resume), .runtime_idle = (idle)
#endif

#ifndef BIN_ATTR_ADMIN_RO
#define BIN_ATTR_ADMIN_RO(name, size) BIN_ATTR(name, 0400, name##_read, NULL, size)
#endif

#ifndef IRQ_WORK_INIT_HARD
#define IRQ_WORK_INIT_HARD(function)                                        \
	{                                                                   \
		.flags = ATOMIC_INIT(IRQ_WORK_HARD_IRQ), .func = (function) \
	}
#endif

/* Such a kernel never sends it. */
#ifndef TRAP_PERF
#define TRAP_PERF 6
#endif

#ifdef CONFIG_ARM64
#include <asm/barrier.h>
#include <asm/sysreg.h>

#ifndef ID_AA64DFR0_EL1_TraceVer_SHIFT
#define ID_AA64DFR0_EL1_TraceVer_SHIFT	4
#define ID_AA64DFR0_EL1_TraceFilt_SHIFT 40
#endif

#ifndef SYS_TRFCR_EL1
#define SYS_TRFCR_EL1 sys_reg(3, 0, 1, 2, 1)
#endif

#ifndef tsb_csync
static inline void tsb_csync(void)
{
	asm volatile("hint #18" : : : "memory");
}
#endif
#endif

#endif
