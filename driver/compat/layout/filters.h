/* SPDX-License-Identifier: GPL-2.0 */
/* A mirror of the address filters in the core's coresight-etm-perf.h. */
#ifndef ETMX_LAYOUT_FILTERS_H
#define ETMX_LAYOUT_FILTERS_H

#include <linux/types.h>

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
