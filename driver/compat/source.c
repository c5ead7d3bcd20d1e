// SPDX-License-Identifier: GPL-2.0
/* A unit as a CoreSight source: the calls that the core makes, in each kernel's form. */
#include <linux/cleanup.h>
#include <linux/cpu.h>
#include <linux/smp.h>

#include "../etmx.h"

struct coresight_path;

static struct etmx_unit *unit_of(struct coresight_device *csdev)
{
	return dev_get_drvdata(csdev->dev.parent);
}

#ifdef HAVE_CS_MODE
#define MODE_PARAMETER enum cs_mode
#else
#define MODE_PARAMETER	 u32
#define cs_mode		 etmx_cs_mode
#define CS_MODE_DISABLED ETMX_CS_MODE_DISABLED
#define CS_MODE_PERF	 ETMX_CS_MODE_PERF
#endif

#ifndef HAVE_CORESIGHT_ENABLE_SYSFS
#define coresight_enable_sysfs	coresight_enable
#define coresight_disable_sysfs coresight_disable
#endif

#ifndef HAVE_CORESIGHT_TAKE_MODE
static DEFINE_PER_CPU(enum cs_mode, modes);

static enum cs_mode *mode_of(struct coresight_device *csdev)
{
	return per_cpu_ptr(&modes, unit_of(csdev)->cpu);
}

static bool coresight_take_mode(struct coresight_device *csdev, enum cs_mode mode)
{
	return cmpxchg(mode_of(csdev), CS_MODE_DISABLED, mode) == CS_MODE_DISABLED;
}

static enum cs_mode coresight_get_mode(struct coresight_device *csdev)
{
	return READ_ONCE(*mode_of(csdev));
}

static void coresight_set_mode(struct coresight_device *csdev, enum cs_mode mode)
{
	/* Whoever takes the mode next must see all of the last run. */
	smp_store_release(mode_of(csdev), mode);
}
#endif

#ifdef HAVE_CORESIGHT_POWER
static int store_path(struct etmx_unit *unit, void *path)
{
	unit->csdev->path = path;
	return 0;
}

/*
 * While a source has a mode and a path, the core closes the path's links for idle and opens them
 * after. Changing the path on the CPU itself keeps the two in pairs. perf is already there.
 */
static void set_path(struct etmx_unit *unit, enum cs_mode mode, struct coresight_path *path)
{
	if (mode == CS_MODE_PERF)
		store_path(unit, path);
	else
		etmx_on_cpu(unit, store_path, path);
}
#else
static void set_path(struct etmx_unit *unit, enum cs_mode mode, struct coresight_path *path)
{
}
#endif

static void release(struct etmx_unit *unit, enum cs_mode mode)
{
	set_path(unit, mode, NULL);
	coresight_set_mode(unit->csdev, CS_MODE_DISABLED);
}

static int enable(struct coresight_device *csdev, struct perf_event *event, enum cs_mode mode,
		  struct coresight_path *path, int perf_trace_id)
{
	struct etmx_unit *unit = unit_of(csdev);
	int ret;

	/* enable_source appears a moment before coresight_register() returns. */
	WRITE_ONCE(unit->csdev, csdev);
	if (!coresight_take_mode(csdev, mode))
		return -EBUSY;

	set_path(unit, mode, path);
	ret = mode == CS_MODE_PERF ? etmx_perf_enable(unit, event, perf_trace_id) :
				     etmx_sysfs_enable(unit);
	if (ret)
		release(unit, mode);
	return ret;
}

static void source_disable(struct coresight_device *csdev, struct perf_event *event)
{
	enum cs_mode mode = coresight_get_mode(csdev);
	struct etmx_unit *unit = unit_of(csdev);

	if (mode == CS_MODE_DISABLED)
		return;
	if (mode == CS_MODE_PERF)
		etmx_perf_disable(unit, event);
	else
		etmx_sysfs_disable(unit);
	release(unit, mode);
}

#if defined(HAVE_CORESIGHT_PATH)
static int source_enable(struct coresight_device *csdev, struct perf_event *event,
			 enum cs_mode mode, struct coresight_path *path)
{
	return enable(csdev, event, mode, path, path->trace_id);
}

/* If this fails, the core never calls source_enable(), which would have said why. */
static int assign_trace_id(struct coresight_device *csdev, enum cs_mode mode,
			   struct coresight_device *sink)
{
	int id = coresight_etm_get_trace_id(csdev, mode, sink);
	struct etmx_unit *unit = unit_of(csdev);

	if (id < 0 && mode == CS_MODE_SYSFS) {
		guard(mutex)(&unit->lock);
		etmx_refuse(&unit->last_error, ETMX_NO_TRACE_ID);
	}
	return id;
}
#elif defined(HAVE_ENABLE_TAKES_ID_MAP)
static int source_enable(struct coresight_device *csdev, struct perf_event *event,
			 enum cs_mode mode, struct coresight_trace_id_map *id_map)
{
	int cpu = unit_of(csdev)->cpu;

	return enable(csdev, event, mode, NULL,
		      id_map ? coresight_trace_id_read_cpu_id_map(cpu, id_map) : 0);
}
#else
static int source_enable(struct coresight_device *csdev, struct perf_event *event,
			 MODE_PARAMETER mode)
{
	/* The core has allocated a perf run's ID already, where it could take a lock. */
	return enable(csdev, event, mode, NULL,
		      coresight_trace_id_read_cpu_id(unit_of(csdev)->cpu));
}
#endif

#ifdef HAVE_SOURCE_TRACE_ID
/* The core only compares these. source_enable() refuses one that is too large, and says why. */
static int source_trace_id(struct coresight_device *csdev)
{
	return coresight_get_trace_id(unit_of(csdev)->cpu);
}
#endif

#ifdef HAVE_SOURCE_CPU_ID
static int source_cpu_id(struct coresight_device *csdev)
{
	return unit_of(csdev)->cpu;
}
#endif

static const struct coresight_ops_source source_ops = {
#ifdef HAVE_SOURCE_CPU_ID
	.cpu_id = source_cpu_id,
#endif
#ifdef HAVE_SOURCE_TRACE_ID
	.trace_id = source_trace_id,
#endif
	.enable = source_enable,
	.disable = source_disable,
};

static const struct coresight_ops plain_ops = {
#ifdef HAVE_CORESIGHT_PATH
	.trace_id = assign_trace_id,
#endif
	.source_ops = &source_ops,
};

#ifdef HAVE_CORESIGHT_POWER
static int save_for_idle(struct coresight_device *csdev)
{
	etmx_power_save(unit_of(csdev));
	return 0;
}

static void restore_after_idle(struct coresight_device *csdev)
{
	etmx_power_restore(unit_of(csdev));
}

static const struct coresight_ops saving_ops = {
	.trace_id = assign_trace_id,
	.pm_save_disable = save_for_idle,
	.pm_restore_enable = restore_after_idle,
	.source_ops = &source_ops,
};

struct coresight_device *etmx_register_source(struct etmx_unit *unit, struct coresight_desc *desc)
{
	desc->ops = etmx_saves_in_idle(unit) ? &saving_ops : &plain_ops;
	desc->access = unit->access;
	desc->flags = CORESIGHT_DESC_CPU_BOUND;
	desc->cpu = unit->cpu;
	return coresight_register(desc);
}

int etmx_enable_source(struct coresight_device *csdev)
{
	guard(cpus_read_lock)();
	return coresight_enable_sysfs(csdev);
}

void etmx_disable_source(struct coresight_device *csdev)
{
	guard(cpus_read_lock)();
	coresight_disable_sysfs(csdev);
}
#else
struct coresight_device *etmx_register_source(struct etmx_unit *unit, struct coresight_desc *desc)
{
	desc->ops = &plain_ops;
#ifdef HAVE_CSDEV_ACCESS
	desc->access = unit->access;
#endif
	return coresight_register(desc);
}

int etmx_enable_source(struct coresight_device *csdev)
{
	return coresight_enable_sysfs(csdev);
}

void etmx_disable_source(struct coresight_device *csdev)
{
	coresight_disable_sysfs(csdev);
}
#endif
