/* SPDX-License-Identifier: GPL-2.0 */
/* The CoreSight core: what it exports but does not declare in public, and what differs by kernel. */
#ifndef ETMX_COMPAT_CORESIGHT_H
#define ETMX_COMPAT_CORESIGHT_H

#include <linux/coresight-pmu.h>
#include <linux/coresight.h>

struct etmx_unit;

#ifndef HAVE_CSDEV_ACCESS
#include <linux/io.h>

/* This core knows only memory-mapped units, and never reaches them itself. */
struct csdev_access {
	bool io_mem;
	void __iomem *base;
	u64 (*read)(u32 offset, bool relaxed, bool is_64bit);
	void (*write)(u64 value, u32 offset, bool relaxed, bool is_64bit);
};

#define CSDEV_ACCESS_IOMEM(address) ((struct csdev_access){ .io_mem = true, .base = (address) })
#endif

#ifndef HAVE_FIXED_TRACE_IDS
/* coresight-trace-id.h */
int coresight_trace_id_get_cpu_id(int cpu);
void coresight_trace_id_put_cpu_id(int cpu);
int coresight_trace_id_read_cpu_id(int cpu);
#ifdef HAVE_ENABLE_TAKES_ID_MAP
int coresight_trace_id_read_cpu_id_map(int cpu, struct coresight_trace_id_map *id_map);
#endif
#else
#define ETMX_LAST_TRACE_ID 0x6f

/* Each CPU has a fixed ID, so those beyond the 48th have none. */
static inline int coresight_trace_id_get_cpu_id(int cpu)
{
	int id = coresight_get_trace_id(cpu);

	return id <= ETMX_LAST_TRACE_ID ? id : -EINVAL;
}

static inline int coresight_trace_id_read_cpu_id(int cpu)
{
	return coresight_trace_id_get_cpu_id(cpu);
}

static inline void coresight_trace_id_put_cpu_id(int cpu)
{
}
#endif

#ifndef HAVE_CS_MODE
/* coresight-priv.h */
enum etmx_cs_mode {
	ETMX_CS_MODE_DISABLED,
	ETMX_CS_MODE_SYSFS,
	ETMX_CS_MODE_PERF,
};
#endif

#define ETMX_CORE_SAVES_AT_PANIC __is_defined(HAVE_CORESIGHT_PANIC)

/* coresight-etm-perf.h */
int etm_perf_symlink(struct coresight_device *csdev, bool link);

/* source.c */
struct coresight_device *etmx_register_source(struct etmx_unit *unit, struct coresight_desc *desc);
int etmx_enable_source(struct coresight_device *csdev);
/* Ends its sysfs run, if it has one. */
void etmx_disable_source(struct coresight_device *csdev);

#endif
