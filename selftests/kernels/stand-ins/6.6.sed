# SPDX-License-Identifier: GPL-2.0
# From 6.1. The modes are public, and trace IDs are allocated from one map. 6.8 is the same.
s/^#define source_ops(/enum cs_mode { CS_MODE_DISABLED, CS_MODE_SYSFS, CS_MODE_PERF };\n&/
s/u32 mode/enum cs_mode mode/
/(\*trace_id)/d
/^static inline int coresight_get_trace_id/,/^}/d
