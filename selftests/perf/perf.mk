# SPDX-License-Identifier: GPL-2.0

.PHONY: test-perf

test-perf:
	@selftests/run-all perf
