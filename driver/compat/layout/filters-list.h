/* SPDX-License-Identifier: GPL-2.0 */
/* What must agree between the core and filters.h. Whoever includes this defines the macros. */
STRUCT(etm_filter, etmx_perf_filter)
MEMBER(etm_filter, start_addr, etmx_perf_filter, start)
MEMBER(etm_filter, stop_addr, etmx_perf_filter, stop)
MEMBER(etm_filter, type, etmx_perf_filter, type)
STRUCT(etm_filters, etmx_perf_filters)
MEMBER(etm_filters, etm_filter, etmx_perf_filters, filter)
MEMBER(etm_filters, nr_filters, etmx_perf_filters, count)
MEMBER(etm_filters, ssstatus, etmx_perf_filters, started)
VALUE(etm_addr_type, ETM_ADDR_TYPE_RANGE, ETMX_PERF_RANGE)
VALUE(etm_addr_type, ETM_ADDR_TYPE_START, ETMX_PERF_START)
VALUE(etm_addr_type, ETM_ADDR_TYPE_STOP, ETMX_PERF_STOP)
