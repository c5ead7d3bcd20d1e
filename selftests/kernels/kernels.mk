# SPDX-License-Identifier: GPL-2.0

.PHONY: build-kernels test-kernels

build-kernels:
	@selftests/kernels/build

test-kernels:
	@selftests/kernels/matrix
