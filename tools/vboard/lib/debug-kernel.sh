# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The debug kernel, built from Debian's source of 6.12. Its folder is laid out like the others'.

DEBUG_CONFIG=$TOP/tools/vboard/debug.config

download_kernel_source() {
	unpack_packages "$1" linux-source-6.12
}

kernel_source_dir() {
	downloaded kernel-source "downloading Debian's source of Linux 6.12" download_kernel_source
}

kernel_make() {
	env -u MAKEFLAGS make -j"$(nproc)" ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu- \
		LOCALVERSION=-debug "$@"
}

debug_options() {
	grep ^CONFIG_ "$DEBUG_CONFIG"
}

build_debug_kernel() {
	mkdir "$1"/{source,build}
	cd "$1/source" || return
	tar -xf "$SOURCE"/usr/src/linux-source-6.12.tar.xz --strip-components=1
	kernel_make KCONFIG_ALLCONFIG="$DEBUG_CONFIG" allnoconfig
	! debug_options | grep -vxFf .config || die "the options above did not take effect"

	kernel_make Image modules
	kernel_make INSTALL_MOD_PATH="$1" INSTALL_MOD_STRIP=1 DEPMOD=true modules_install
	rm "$1"/lib/modules/*/build
	mv arch/arm64/boot/Image "$1"
	cp -r drivers/hwtracing/coresight "$1"
	cp -r --parents .config Makefile Module.symvers scripts include arch/arm64/{Makefile,include} \
		"$1/build"
	rm -r "$1/source"
}

debug_kernel_dir() {
	local SOURCE

	"$TOP/tools/vboard/install-packages" debug
	SOURCE=$(kernel_source_dir)
	cached kernel-debug "$SOURCE $(debug_options) $(declare -f kernel_make build_debug_kernel)" \
		"building the debug kernel, which takes several minutes" build_debug_kernel
}
