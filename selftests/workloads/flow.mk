# SPDX-License-Identifier: GPL-2.0

# The built file is shared between checkouts, so it names its source from the top of any.
$(O)/selftests/workloads/flow: WORKLOAD_FLAGS += -foptimize-sibling-calls -fdebug-prefix-map=$(CURDIR)=.
$(O)/selftests/workloads/flow: selftests/workloads/flow.mk
