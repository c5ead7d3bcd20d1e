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
#include "compat/perf.h"
#include "compat/syscfg.h"
#include "freeze/freeze.h"

/* Registers that are the driver's own business, or only describe the unit. */
#define TRCPRGCTLR    0x004
#define TRCSTATR      0x00c
#define TRCRSR	      0x028
#define TRCTRACEIDR   0x040
#define TRCIDR(n)     ((n) < 8 ? 0x1e0 + 4 * (n) : 0x160 + 4 * (n))
#define TRCOSLAR      0x300
#define TRCOSLSR      0x304
#define TRCPDCR	      0x310
#define TRCPDSR	      0x314
#define TRCCLAIMSET   0xfa0
#define TRCCLAIMCLR   0xfa4
#define TRCLAR	      0xfb0
#define TRCLSR	      0xfb4
#define TRCAUTHSTATUS 0xfb8
#define TRCDEVARCH    0xfbc
#define TRCDEVID      0xfc8
#define TRCDEVTYPE    0xfcc
#define TRCPIDR(n)    (0xfe0 + 4 * (n))

#define DEVARCH_ETMV4	     0x47704a13
#define DEVARCH_ETE	     0x47705a13
#define DEVARCH_REVISION     GENMASK(19, 16)
#define DEVARCH_ANY_REVISION 0xfff0ffff
#define DEVTYPE_PE_TRACE     0x13

#define ETMX_NO_TRACE_ID \
	"the trace IDs have run out; each unit keeps its own until the driver is reloaded, so reload it and trace fewer CPUs"

/**
 * struct etmx_staged - the configuration that sysfs edits
 * @image:		the registers
 * @index:		which instance of each resource the indexed files show
 * @singles:		comparators taken through addr_single
 * @resource_ranges:	ranges taken through addr_range that are not filters
 * @exclude_ranges:	mode bit 0
 * @pinned_levels:	TRCVICTLR exclusions made through ns_exlevel_vinst, which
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
 * @prohibits_user: TRFCR hides that level from the unit, triggers and all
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

/* Where the core writes a configfs configuration. */
struct etmx_configs {
	etmx_cscfg_lock_t lock;
	struct etmx_image image;
	bool attached;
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
 * @skip_power_up:	TRCPDCR must not be touched
 * @throttles_commit:	the CPU must be slowed down, or the trace overflows
 * @has_trfcr:		the CPU can prohibit trace
 * @os_lock_model:	the OSLM bits of TRCOSLSR
 * @devarch:		TRCDEVARCH
 * @caps:		what it has
 * @single_shot_abilities: the read-only bits of each TRCSSCSR
 * @files:		the attribute groups, some of which are made to measure
 * @lock:		covers the members from @staged to @ever_enabled
 * @staged:		see struct etmx_staged
 * @applied:		the staged image that the sysfs run was built from
 * @spare:		where a sysfs run is built
 * @final:		the live state that the last sysfs run ended with
 * @last_error:		why the last refusal happened
 * @in_sysfs_run:	enable_source is 1
 * @ever_enabled:	it has been at some time
 * @run:		the run in progress
 * @state:		whether there is one
 * @is_shut_down:	the kernel is ending, so nothing may start the unit again
 * @stats:		since the module was loaded
 * @perf:		see struct etmx_perf
 * @configs:		see struct etmx_configs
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
	bool skip_power_up;
	bool throttles_commit;
	bool has_trfcr;
	u8 os_lock_model;
	u32 devarch;
	struct etmx_caps caps;
	u8 single_shot_abilities[ETMX_MAX_SINGLE_SHOTS];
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
	struct etmx_configs configs;
};

/* probe.c */
int etmx_probe(struct device *dev, struct resource *registers, struct clk *pclk);
void etmx_remove(struct device *dev);
extern const struct dev_pm_ops etmx_pm_ops;

/* sysreg.c */
u64 etmx_sysreg_read(u32 offset, bool relaxed, bool is_64bit);
void etmx_sysreg_write(u64 value, u32 offset, bool relaxed, bool is_64bit);

/* identify.c and hw.c: on the unit's CPU, with interrupts off. */
int etmx_identify(struct etmx_unit *unit, void *unused);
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

/* configs.c */
bool etmx_is_own_config(u32 id);
int etmx_apply_config(struct etmx_unit *unit, u32 id, int preset, struct etmx_image *image,
		      struct etmx_problem *problem);
int etmx_apply_sysfs_config(struct etmx_unit *unit, struct etmx_image *image);
int etmx_configs_attach(struct etmx_unit *unit);
int etmx_configs_init(void);
void etmx_configs_exit(void);

/* perf-image.c */
void etmx_perf_offer_staged(struct etmx_unit *unit);
int etmx_perf_image(struct etmx_unit *unit, const struct perf_event *event,
		    struct etmx_image *image, struct etmx_problem *problem);
int etmx_perf_add_filters(const struct etmx_caps *caps, const struct etmx_perf_filters *filters,
			  struct etmx_image *image, struct etmx_problem *problem);

/* perf-run.c */
int etmx_perf_enable(struct etmx_unit *unit, struct perf_event *event, int trace_id);
void etmx_perf_disable(struct etmx_unit *unit, struct perf_event *event);

/* sysfs/ */
void etmx_reset_staged(struct etmx_unit *unit);
int etmx_create_files(struct etmx_unit *unit);

#endif
