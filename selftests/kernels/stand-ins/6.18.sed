# SPDX-License-Identifier: GPL-2.0
# From 7.3. A source follows idle and hotplug itself, and perf's option bits are public.
/(\*pm_\(save_disable\|restore_enable\))/d
/^struct coresight_desc {/,/^};/ { /\(cpu\|flags\);/d }
s/^struct coresight_ops_source {/&\nint (*cpu_id)(struct coresight_device *csdev);/
s/^#define CORESIGHT_ETM_PMU_NAME.*/&\n#define ETM_OPT_CYCACC 12\n#define ETM_OPT_CTXTID 14\n#define ETM_OPT_TS 28\n#define ETM_OPT_RETSTK 29/
s/^\tCPUHP_AP_DUMMY_TIMER_STARTING,/&\nCPUHP_AP_ARM_CORESIGHT_STARTING,/
