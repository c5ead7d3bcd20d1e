// SPDX-License-Identifier: GPL-2.0
/*
 * Each section compiles only on a kernel that has the feature. Stable and vendors' kernels take
 * backports, so a version number would not tell. The comments say which mainline releases have each.
 */
#include <linux/build_bug.h>
#include <linux/stddef.h>

#define HAS_NAME(name)		    static_assert(sizeof(typeof(name) *))
#define HAS_MEMBER(type, member)    static_assert(sizeof_field(type, member))
#define IS_TYPE(type, member, kind) static_assert(__same_type(((type *)0)->member, kind))

/* The CoreSight core */

/* Not in 5.10. */
#ifdef PROBE_CSDEV_ACCESS
#include <linux/coresight.h>
HAS_MEMBER(struct coresight_desc, access);
#endif

/* From 6.6: the modes have public names. */
#ifdef PROBE_CS_MODE
#include <linux/coresight.h>
HAS_NAME(CS_MODE_PERF);
#endif

/* From 6.12: the core keeps each device's mode. */
#ifdef PROBE_CORESIGHT_TAKE_MODE
#include <linux/coresight.h>
HAS_NAME(coresight_take_mode);
#endif

/* From 6.12. */
#ifdef PROBE_CORESIGHT_ENABLE_SYSFS
#include <linux/coresight.h>
HAS_NAME(coresight_enable_sysfs);
#endif

/* Up to 6.1: a CPU's trace ID follows from its number. */
#ifdef PROBE_FIXED_TRACE_IDS
#include <linux/coresight-pmu.h>
HAS_NAME(coresight_get_trace_id);
#endif

/* Up to 6.1: the core asks each source for its trace ID. */
#ifdef PROBE_SOURCE_TRACE_ID
#include <linux/coresight.h>
HAS_MEMBER(struct coresight_ops_source, trace_id);
#endif

/* 6.12: a perf run is given its sink's map of trace IDs. */
#ifdef PROBE_ENABLE_TAKES_ID_MAP
#include <linux/coresight.h>
IS_TYPE(struct coresight_ops_source, enable,
	int (*)(struct coresight_device *, struct perf_event *, enum cs_mode,
		struct coresight_trace_id_map *));
#endif

/* From 6.18: the core assigns the trace ID, and hands it over in the path. */
#ifdef PROBE_CORESIGHT_PATH
#include <linux/coresight.h>
HAS_MEMBER(struct coresight_path, trace_id);
#endif

/* Up to 6.18: the core asks each source for its CPU. */
#ifdef PROBE_SOURCE_CPU_ID
#include <linux/coresight.h>
HAS_MEMBER(struct coresight_ops_source, cpu_id);
#endif

/* 7.3: the core follows each source through idle and hotplug. */
#ifdef PROBE_CORESIGHT_POWER
#include <linux/coresight.h>
HAS_MEMBER(struct coresight_ops, pm_save_disable);
#endif

/* From 6.18: at a panic, a TMC saves its trace to reserved memory. */
#ifdef PROBE_CORESIGHT_PANIC
#include <linux/coresight.h>
HAS_MEMBER(struct coresight_ops, panic_ops);
#endif

/* From 6.18. */
#ifdef PROBE_CSCFG_RAW_LOCK
#include <linux/coresight.h>
IS_TYPE(struct coresight_device, cscfg_csdev_lock, raw_spinlock_t);
#endif

/* Up to 6.18: they became private when the timestamp option grew from a bit to a field. */
#ifdef PROBE_PERF_OPTION_BITS
#include <linux/coresight-pmu.h>
HAS_NAME(ETM_OPT_TS);
#endif

/* These two need the core's private headers, which only a whole source tree has. */
#ifdef PROBE_FILTERS_IN_SOURCE
#include "layout/filters-in-source.h"
#endif

#ifdef PROBE_CONFIGS_IN_SOURCE
#include "layout/configs-in-source.h"
#endif

/* The rest of the kernel */

/* From 6.12. */
#ifdef PROBE_AMBA_OWNER
#include <linux/amba/bus.h>
HAS_NAME(__amba_driver_register);
#endif

/* Not in early updates of 5.10. */
#ifdef PROBE_AMBA_VOID_REMOVE
#include <linux/amba/bus.h>
IS_TYPE(struct amba_driver, remove, void (*)(struct amba_device *));
#endif

/* From 6.12. */
#ifdef PROBE_PLATFORM_VOID_REMOVE
#include <linux/platform_device.h>
IS_TYPE(struct platform_driver, remove, void (*)(struct platform_device *));
#endif

/* From 6.18. */
#ifdef PROBE_CONST_BIN_ATTRIBUTE
#include <linux/sysfs.h>
IS_TYPE(struct attribute_group, bin_attrs, const struct bin_attribute *const *);
#endif

/* Not in 5.10 or 5.15. */
#ifdef PROBE_INIT_PID_NS_TEST
#include <linux/pid_namespace.h>
HAS_NAME(task_is_in_init_pid_ns);
#endif

/* Not in early updates of 5.10 or 5.15. */
#ifdef PROBE_ENABLED_CLOCKS
#include <linux/clk.h>
HAS_NAME(devm_clk_get_optional_enabled);
#endif

/* From 6.6. */
#ifdef PROBE_PERF_CONFIG3
#include <uapi/linux/perf_event.h>
HAS_MEMBER(struct perf_event_attr, config3);
#endif

/* From 6.18. */
#ifdef PROBE_UPROBE_COOKIE
#include <linux/uprobes.h>
IS_TYPE(struct uprobe_consumer, handler,
	int (*)(struct uprobe_consumer *, struct pt_regs *, __u64 *));
#endif

/* From 6.12. */
#ifdef PROBE_UPROBE_HANDLE
#include <linux/uprobes.h>
HAS_NAME(uprobe_unregister_nosync);
#endif

/* From 6.18. */
#ifdef PROBE_HRTIMER_SETUP
#include <linux/hrtimer.h>
HAS_NAME(hrtimer_setup);
#endif
