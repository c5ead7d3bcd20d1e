// SPDX-License-Identifier: GPL-2.0
/*
 * Each section compiles only on a kernel that has the feature. Stable kernels
 * take backports, so a version number would not tell. The comments name the
 * supported kernels that have each.
 */
#include <linux/build_bug.h>
#include <linux/stddef.h>

#define HAS_NAME(name)		    static_assert(sizeof(typeof(name) *))
#define HAS_MEMBER(type, member)    static_assert(sizeof_field(type, member))
#define IS_TYPE(type, member, kind) static_assert(__same_type(((type *)0)->member, kind))

/* 6.12, 7.3 */
#ifdef PROBE_AMBA_OWNER
#include <linux/amba/bus.h>
HAS_NAME(__amba_driver_register);
#endif

/* 7.3 */
#ifdef PROBE_CONST_BIN_ATTRIBUTE
#include <linux/sysfs.h>
IS_TYPE(struct attribute_group, bin_attrs, const struct bin_attribute *const *);
#endif

/* 6.12, 7.3: the core keeps each device's mode, and has named its sysfs calls so. */
#ifdef PROBE_CORESIGHT_MODE
#include <linux/coresight.h>
HAS_NAME(coresight_take_mode);
HAS_NAME(coresight_enable_sysfs);
#endif

/* 6.12, 7.3: trace IDs are allocated, from a map for each sink. */
#ifdef PROBE_TRACE_ID_MAP
#include <linux/coresight.h>
HAS_MEMBER(struct coresight_device, perf_sink_id_map);
#endif

/* 7.3: the core assigns the trace ID, and hands it over in the path. */
#ifdef PROBE_CORESIGHT_PATH
#include <linux/coresight.h>
HAS_MEMBER(struct coresight_path, trace_id);
#endif

/* 7.3: the core knows each source's CPU, and follows it through idle and hotplug. */
#ifdef PROBE_CORESIGHT_POWER
#include <linux/coresight.h>
HAS_MEMBER(struct coresight_ops, pm_save_disable);
#endif

/* 7.3 */
#ifdef PROBE_CSCFG_RAW_LOCK
#include <linux/coresight.h>
IS_TYPE(struct coresight_device, cscfg_csdev_lock, raw_spinlock_t);
#endif

/* 6.12, 7.3 */
#ifdef PROBE_PERF_CONFIG3
#include <uapi/linux/perf_event.h>
HAS_MEMBER(struct perf_event_attr, config3);
#endif

/* 6.1, 6.12: they became private when the timestamp option grew from a bit to a field. */
#ifdef PROBE_PERF_OPTION_BITS
#include <linux/coresight-pmu.h>
HAS_NAME(ETM_OPT_TS);
#endif

/* 6.12, 7.3 */
#ifdef PROBE_PLATFORM_VOID_REMOVE
#include <linux/platform_device.h>
IS_TYPE(struct platform_driver, remove, void (*)(struct platform_device *));
#endif

/* 7.3 */
#ifdef PROBE_UPROBE_COOKIE
#include <linux/uprobes.h>
IS_TYPE(struct uprobe_consumer, handler,
	int (*)(struct uprobe_consumer *, struct pt_regs *, __u64 *));
#endif

/* 6.12, 7.3 */
#ifdef PROBE_UPROBE_HANDLE
#include <linux/uprobes.h>
HAS_NAME(uprobe_unregister_nosync);
#endif
