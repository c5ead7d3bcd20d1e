# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Builds sample.c for the suites on 32-bit code. It needs tools/vboard/lib/all.sh.

# build_sample OUTPUT FLAG...
build_sample() {
	arm-linux-gnueabihf-gcc -O2 -g -o "$@" "$TOP/selftests/armv7/sample.c"
}

build_static_samples() {
	"$TOP/tools/vboard/install-packages" armhf
	build_sample thumb -static -mthumb
	build_sample arm -static -marm
}
