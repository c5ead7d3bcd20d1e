# SPDX-License-Identifier: GPL-2.0

.PHONY: test-armv7

test-armv7:
	@selftests/run-all armv7
