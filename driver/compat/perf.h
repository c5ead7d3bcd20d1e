/* SPDX-License-Identifier: GPL-2.0 */
/* What a cs_etm event asks for. */
#ifndef ETMX_COMPAT_PERF_H
#define ETMX_COMPAT_PERF_H

#include <linux/bitfield.h>
#include <linux/coresight-pmu.h>
#include <linux/perf_event.h>

#include "layout/filters.h"

/* An older kernel lacks some of these options, and a newer one keeps their bits private. */
#ifndef ETM_OPT_BRANCH_BROADCAST
#define ETM_OPT_BRANCH_BROADCAST 8
#endif
#ifndef ETM_OPT_CTXTID2
#define ETM_OPT_CTXTID2 15
#endif
#ifndef HAVE_PERF_OPTION_BITS
#define ETM_OPT_CYCACC 12
#define ETM_OPT_CTXTID 14
#define ETM_OPT_TS     28
#define ETM_OPT_RETSTK 29
#endif

#define ETMX_PERF_TIMESTAMP_LEVEL GENMASK_ULL(7, 4)

static inline unsigned int etmx_perf_timestamp_level(const struct perf_event_attr *attr)
{
	if (__is_defined(HAVE_PERF_OPTION_BITS))
		return 0;
	return FIELD_GET(ETMX_PERF_TIMESTAMP_LEVEL, attr->config);
}

/* The ETM_OPT_* bits. */
static inline u64 etmx_perf_options(const struct perf_event_attr *attr)
{
	return attr->config | (etmx_perf_timestamp_level(attr) ? BIT(ETM_OPT_TS) : 0);
}

/* How often an event with ETM_OPT_TS wants a timestamp; 0 for only at sync points. */
static inline u16 etmx_perf_timestamp_cycles(const struct perf_event_attr *attr)
{
	unsigned int level = etmx_perf_timestamp_level(attr) ?: 1;

	return level == FIELD_MAX(ETMX_PERF_TIMESTAMP_LEVEL) ? 0 : BIT(level - 1);
}

static inline u64 etmx_perf_config3(const struct perf_event_attr *attr)
{
#ifdef HAVE_PERF_CONFIG3
	return attr->config3;
#else
	return 0;
#endif
}

#endif
