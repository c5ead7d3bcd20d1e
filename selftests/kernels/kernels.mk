# SPDX-License-Identifier: GPL-2.0

.PHONY: build-kernels test-kernels test-debug

build-kernels:
	@selftests/kernels/build

test-kernels:
	@selftests/kernels/matrix

test-debug:
	@selftests/kernels/matrix debug
