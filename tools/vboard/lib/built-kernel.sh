# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The kernels `debug`, `armv7` and `5.10`, built from Debian's source and the .config file of that
# name. Their folders are laid out like the others'.

download_kernel_source() {
	unpack_packages "$1" "linux-source-$SERIES"
}

kernel_source_dir() {
	local SERIES=6.12

	[ "$KERNEL_NAME" != 5.10 ] || SERIES=5.10
	downloaded "kernel-source-$SERIES" "downloading Debian's source of Linux $SERIES" download_kernel_source
}

kernel_make() {
	env -u MAKEFLAGS make -j"$(nproc)" ARCH="$KERNEL_ARCH" CROSS_COMPILE="$TRIPLET-" \
		LOCALVERSION="-$KERNEL_NAME" "$@"
}

config_options() {
	grep ^CONFIG_ "$TOP/tools/vboard/$KERNEL_NAME.config"
}

build_kernel() {
	local image=Image

	# QEMU loads a 32-bit kernel at an address from which only that kind can move itself.
	[ "$KERNEL_ARCH" != arm ] || image=zImage
	mkdir "$1"/{source,build}
	cd "$1/source" || return
	tar -xf "$SOURCE"/usr/src/linux-source-*.tar.xz --strip-components=1
	kernel_make KCONFIG_ALLCONFIG="$TOP/tools/vboard/$KERNEL_NAME.config" allnoconfig
	! config_options | grep -vxFf .config || die "the options above did not take effect"

	kernel_make "$image" modules
	kernel_make INSTALL_MOD_PATH="$1" INSTALL_MOD_STRIP=1 DEPMOD=true modules_install
	rm "$1"/lib/modules/*/build
	mv vmlinux "$1"
	mv "arch/$KERNEL_ARCH/boot/$image" "$1/Image"
	cp -r drivers/hwtracing/coresight "$1"
	cp -r --parents .config Makefile Module.symvers scripts include drivers/hwtracing/coresight/*.h \
		"arch/$KERNEL_ARCH"/{Makefile,include} "$1/build"
	rm -r "$1/source"
}

built_kernel_dir() {
	local SOURCE

	"$TOP/tools/vboard/install-packages" kernel "$GUEST_ARCH"
	SOURCE=$(kernel_source_dir)
	cached "kernel-$KERNEL_NAME" "$SOURCE $(config_options) $(declare -f kernel_make build_kernel)" \
		"building the $KERNEL_NAME kernel, which takes several minutes" build_kernel
}
