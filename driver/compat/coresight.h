/* SPDX-License-Identifier: GPL-2.0 */
/* What the CoreSight core exports, but declares only in headers that are not installed. */
#ifndef ETMX_COMPAT_CORESIGHT_H
#define ETMX_COMPAT_CORESIGHT_H

#include <linux/coresight.h>

/* coresight-trace-id.h */
int coresight_trace_id_get_cpu_id(int cpu);
void coresight_trace_id_put_cpu_id(int cpu);
int coresight_trace_id_read_cpu_id_map(int cpu, struct coresight_trace_id_map *id_map);

/* coresight-etm-perf.h */
int etm_perf_symlink(struct coresight_device *csdev, bool link);

enum etmx_perf_filter_type {
	ETMX_PERF_RANGE = 2,
	ETMX_PERF_START,
	ETMX_PERF_STOP,
};

/* The layout of the core's struct etm_filters, behind perf_event.hw.addr_filters. */
struct etmx_perf_filters {
	struct etmx_perf_filter {
		unsigned long start;
		unsigned long stop;
		enum etmx_perf_filter_type type;
	} filter[8];
	unsigned int count;
	bool started;
};

#endif
