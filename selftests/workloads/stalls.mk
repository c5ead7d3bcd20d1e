# SPDX-License-Identifier: GPL-2.0

$(O)/selftests/workloads/stalls: WORKLOAD_FLAGS += -O2 -foptimize-sibling-calls
$(O)/selftests/workloads/stalls: selftests/workloads/stalls.mk
