/* SPDX-License-Identifier: GPL-2.0 */
/* The CoreSight core: what it exports but does not declare in public, and what differs by kernel. */
#ifndef ETMX_COMPAT_CORESIGHT_H
#define ETMX_COMPAT_CORESIGHT_H

#include <linux/coresight-pmu.h>
#include <linux/coresight.h>

struct etmx_unit;

#ifdef HAVE_TRACE_ID_MAP
/* coresight-trace-id.h */
int coresight_trace_id_get_cpu_id(int cpu);
void coresight_trace_id_put_cpu_id(int cpu);
int coresight_trace_id_read_cpu_id_map(int cpu, struct coresight_trace_id_map *id_map);
#else
#define ETMX_LAST_TRACE_ID 0x6f

/* Each CPU has a fixed ID, so those beyond the 48th have none. */
static inline int coresight_trace_id_get_cpu_id(int cpu)
{
	int id = coresight_get_trace_id(cpu);

	return id <= ETMX_LAST_TRACE_ID ? id : -EINVAL;
}

static inline void coresight_trace_id_put_cpu_id(int cpu)
{
}
#endif

#ifndef HAVE_CORESIGHT_MODE
/* coresight-priv.h */
enum etmx_cs_mode {
	ETMX_CS_MODE_DISABLED,
	ETMX_CS_MODE_SYSFS,
	ETMX_CS_MODE_PERF,
};
#endif

/* coresight-etm-perf.h */
int etm_perf_symlink(struct coresight_device *csdev, bool link);

/* source.c */
struct coresight_device *etmx_register_source(struct etmx_unit *unit, struct coresight_desc *desc);
int etmx_enable_source(struct coresight_device *csdev);
/* Ends its sysfs run, if it has one. */
void etmx_disable_source(struct coresight_device *csdev);

#endif
