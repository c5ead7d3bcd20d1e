# SPDX-License-Identifier: GPL-2.0

# As programs are shipped. The built file is shared between checkouts, like flow.
$(O)/selftests/workloads/faulty: WORKLOAD_FLAGS += -O2 -finline -foptimize-sibling-calls \
	-fno-stack-protector -fdebug-prefix-map=$(CURDIR)=.
$(O)/selftests/workloads/faulty: selftests/workloads/faulty.mk
