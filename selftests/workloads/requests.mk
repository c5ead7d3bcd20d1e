# SPDX-License-Identifier: GPL-2.0

# Unoptimised, so that each line has instructions of its own. It names its source as flow does.
$(O)/selftests/workloads/requests: WORKLOAD_FLAGS += -O0 -fdebug-prefix-map=$(CURDIR)=.
$(O)/selftests/workloads/requests: selftests/workloads/requests.mk
