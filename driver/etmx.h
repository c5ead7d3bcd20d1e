/* SPDX-License-Identifier: GPL-2.0 */
/* A trace unit as the driver knows it, and what the driver's files share. */
#ifndef ETMX_H
#define ETMX_H

#include <linux/device.h>
#include <linux/mutex.h>
#include <linux/notifier.h>
#include <linux/percpu.h>
#include <linux/workqueue.h>

#include "arch/image.h"
#include "compat/coresight.h"
#include "compat/layout/check.h"
#include "compat/perf.h"
#include "compat/syscfg.h"
#include "freeze/freeze.h"

#ifdef ETMX_WITH_ETM4
#include "etm4/unit.h"
#else
#include "etm3/unit.h"
#endif

/* The management registers that the families have in common. */
#define ETMX_OSLAR	0x300
#define ETMX_OSLSR	0x304
#define ETMX_PDCR	0x310
#define ETMX_PDSR	0x314
#define ETMX_CLAIMSET	0xfa0
#define ETMX_CLAIMCLR	0xfa4
#define ETMX_LAR	0xfb0
#define ETMX_LSR	0xfb4
#define ETMX_AUTHSTATUS 0xfb8
#define ETMX_PIDR(n)	(0xfe0 + 4 * (n))

#define ETMX_CLAIM_EXTERNAL    BIT(0)
#define ETMX_CLAIM_SELF_HOSTED BIT(1)

#define ETMX_NO_TRACE_ID \
	"the trace IDs have run out; each unit keeps its own until the driver is reloaded, so reload it and trace fewer CPUs"

/**
 * struct etmx_staged - the configuration that sysfs edits
 * @image:		the registers
 * @index:		which instance of each resource the indexed files show
 * @singles:		comparators taken through addr_single
 * @resource_ranges:	ETMv4: ranges taken through addr_range that are not filters
 * @exclude_ranges:	ETMv4: mode bit 0
 * @pinned_levels:	ETMv4: TRCVICTLR exclusions made through ns_exlevel_vinst, which
 *			a later write to mode leaves alone
 * @written_live:	registers written through live/, for the next enable only
 * @shows_final:	registers whose files show how the last run left them
 */
struct etmx_staged {
	struct etmx_image image;
	u8 index[ETMX_NR_RESOURCES];
	u16 singles;
	u8 resource_ranges;
	bool exclude_ranges;
	u32 pinned_levels;
	DECLARE_BITMAP(written_live, ETMX_NR_REGS);
	DECLARE_BITMAP(shows_final, ETMX_NR_REGS);
};

static inline void etmx_forget_live(struct etmx_staged *staged)
{
	bitmap_zero(staged->written_live, ETMX_NR_REGS);
	bitmap_zero(staged->shows_final, ETMX_NR_REGS);
}

/**
 * struct etmx_run - all that it takes to program a unit
 * @active:	the image, fixed for as long as the run lasts
 * @live:	the bits that hardware changes, as they were when it last stopped
 * @used:	the resources that need programming
 * @trace_id:	its ID on the trace bus
 * @prohibits_user: TRFCR, if the CPU has it, hides that level from the unit, triggers and all
 * @prohibits_kernel: likewise
 */
struct etmx_run {
	struct etmx_image active;
	struct etmx_image live;
	struct etmx_resources used;
	u8 trace_id;
	bool prohibits_user;
	bool prohibits_kernel;
};

/**
 * struct etmx_perf - what a unit keeps for perf
 * @staged_lock:	covers @staged
 * @staged:		a copy of the staged image
 * @event_id:		the event that the unit's run was built for; 0 for none
 * @image:		that event's, without its filters
 * @filters:		where those were at the time
 */
struct etmx_perf {
	raw_spinlock_t staged_lock;
	struct etmx_image staged;
	u64 event_id;
	struct etmx_image image;
	struct etmx_perf_filters filters;
};

enum etmx_state {
	ETMX_OFF,
	ETMX_TRACING,
	/* In a run, but stopped: the CPU is down, trace is frozen, or the unit would not start. */
	ETMX_PAUSED,
};

struct etmx_stats {
	unsigned long saves;
	unsigned long restores;
	unsigned long power_losses;
	unsigned long failures;
};

/**
 * struct etmx_unit - one CPU's trace unit
 * @dev:		the AMBA or platform device
 * @csdev:		the CoreSight source; NULL until the CPU has been online
 * @access:		how its registers are reached
 * @pclk:		the register clock, unless the bus looks after that
 * @atclk:		the trace bus clock, if it has one
 * @cpu:		the CPU that it traces
 * @online_work:	what has to wait until the CPU is online
 * @bring_up_lock:	keeps that work and probe apart
 * @reboot_notifier:	stops it before a reboot or kexec
 * @os_lock_model:	the OSLM bits of its OSLSR
 * @caps:		what it has
 * @family:		what only its family keeps
 * @files:		the attribute groups, some of which are made to measure
 * @lock:		covers the members from @staged to @ever_enabled
 * @staged:		see struct etmx_staged
 * @applied:		the staged image that the sysfs run was built from
 * @spare:		where a sysfs run is built, and room for an image at other times
 * @final:		the live state that the last sysfs run ended with
 * @last_error:		why the last refusal happened
 * @in_sysfs_run:	enable_source is 1
 * @ever_enabled:	it has been at some time
 * @run:		the run in progress
 * @state:		whether there is one
 * @is_shut_down:	the kernel is ending, so nothing may start the unit again
 * @stats:		since the module was loaded
 * @perf:		see struct etmx_perf
 *
 * The hardware, and the members from @run to @stats, have no lock. Only the unit's
 * own CPU touches them, with interrupts off, which also keeps out power-down. While
 * that CPU is offline, @lock and the hotplug lock stand in for it.
 */
struct etmx_unit {
	struct device *dev;
	struct coresight_device *csdev;
	struct csdev_access access;
	struct clk *pclk;
	struct clk *atclk;
	int cpu;
	struct work_struct online_work;
	struct mutex bring_up_lock; /* see above */
	struct notifier_block reboot_notifier;
	u8 os_lock_model;
	struct etmx_caps caps;
	struct etmx_family_data family;
	const struct attribute_group **files;

	struct mutex lock; /* see above */
	struct etmx_staged staged;
	struct etmx_image applied;
	struct etmx_run spare;
	struct etmx_image final;
	struct etmx_problem last_error;
	bool in_sysfs_run;
	bool ever_enabled;

	struct etmx_run run;
	enum etmx_state state;
	bool is_shut_down;
	struct etmx_stats stats;
	struct etmx_perf perf;
};

/* probe.c */
int etmx_probe(struct device *dev, struct resource *registers, struct clk *pclk);
void etmx_remove(struct device *dev);
extern const struct dev_pm_ops etmx_pm_ops;

/* Nothing could stop a run whose unit was unbound under it. */
#define ETMX_DRIVER_COMMON \
	.name = "coresight-etmx", .pm = pm_ptr(&etmx_pm_ops), .suppress_bind_attrs = true

/* hw.c: on the unit's CPU, with interrupts off. */
int etmx_hw_begin(struct etmx_unit *unit, struct etmx_problem *problem);
void etmx_hw_end(struct etmx_unit *unit);
void etmx_hw_pause(struct etmx_unit *unit);
void etmx_hw_resume(struct etmx_unit *unit);
void etmx_hw_recover(struct etmx_unit *unit);

/* power.c */
typedef int etmx_cpu_fn(struct etmx_unit *unit, void *data);

struct etmx_unit *etmx_this_unit(void);
int etmx_on_cpu(struct etmx_unit *unit, etmx_cpu_fn *fn, void *data);
int etmx_on_cpu_or_offline(struct etmx_unit *unit, etmx_cpu_fn *fn, void *data);
bool etmx_saves_in_idle(const struct etmx_unit *unit);
void etmx_power_save(struct etmx_unit *unit);
void etmx_power_restore(struct etmx_unit *unit);
int etmx_power_attach(struct etmx_unit *unit);
void etmx_power_detach(struct etmx_unit *unit);
int etmx_power_init(void);
void etmx_power_exit(void);

/* sysfs-run.c */
int etmx_sysfs_enable(struct etmx_unit *unit);
void etmx_sysfs_disable(struct etmx_unit *unit);
int etmx_sysfs_commit(struct etmx_unit *unit);

/* own-config.c */
bool etmx_is_own_config(u32 id);
int etmx_own_config_init(void);
void etmx_own_config_exit(void);

/* perf-run.c */
void etmx_perf_offer_staged(struct etmx_unit *unit);
int etmx_perf_enable(struct etmx_unit *unit, struct perf_event *event, int trace_id);
void etmx_perf_disable(struct etmx_unit *unit, struct perf_event *event);

/* kernel-text.c. The file goes when @directory does. */
int etmx_add_text_file(struct kobject *directory);

/* sysfs/ */
void etmx_reset_staged(struct etmx_unit *unit);
int etmx_create_files(struct etmx_unit *unit);

#endif
