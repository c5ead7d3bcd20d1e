# SPDX-License-Identifier: GPL-2.0

.PHONY: test-programs

test-programs:
	@selftests/run-all programs
