# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Debian's kernels, their headers, and the little that we use from their source.

KERNELS=(5.10 6.1 6.12 7.3)
DEFAULT_KERNEL=6.12

# Makes kernel_dir, and all that is built on it, mean that kernel. Fails if there is none of that name.
# shellcheck disable=SC2034 # guest.sh reads GUEST_ARCH
select_kernel() {
	[[ $1 != *' '* && " ${KERNELS[*]} debug armv7 armmp " == *" $1 "* ]] || return
	KERNEL_NAME=$1 GUEST_ARCH=arm64 KERNEL_ARCH=arm64 TRIPLET=aarch64-linux-gnu
	[[ $1 != arm* ]] || GUEST_ARCH=armhf KERNEL_ARCH=arm TRIPLET=arm-linux-gnueabihf
}

select_kernel "${VBOARD_KERNEL:-$DEFAULT_KERNEL}" ||
	die "there is no kernel '$VBOARD_KERNEL'; unset VBOARD_KERNEL, or choose from ${KERNELS[*]}"

# Such as 6.12.122+deb12-arm64. Debian keeps only the last few of each series.
newest_release() {
	local image

	case $KERNEL_NAME in
	6.1) image=$(dependency_of linux-image-arm64 linux-image-) ;;
	6.12) image=$(dependency_of linux-image-6.12-arm64 linux-image-) ;;
	armmp) image=$(dependency_of linux-image-6.12-armmp linux-image-) ;;
	7.3)
		image=$(private_apt apt-cache pkgnames linux-image-7.3. | sed -n '/[0-9]-arm64$/p' |
			sort -V | tail -n 1)
		;;
	esac
	[ -n "$image" ] || die "Debian's $DEBIAN_RELEASE no longer has a kernel $KERNEL_NAME"
	echo "${image#linux-image-}"
}

# The packages are unpacked in all/, and these functions move what is needed out of it.
keep_headers() {
	mkdir -p usr/lib
	mv all/usr/src usr/
	mv all/usr/lib/linux-kbuild-* usr/lib/
	ln -s "usr/src/linux-headers-$1" build
	# shellcheck disable=SC2016 # make expands it
	sed -i 's|/usr/src/|$(dir $(realpath $(firstword $(MAKEFILE_LIST))))../|' build/Makefile
}

# Unpacked here, because unpacking them in the guest would be paid at every boot.
keep_modules() {
	local modules=$PWD/lib/modules/$1

	mkdir -p "$modules"
	(cd "$(dirname "$(find all -name modules.order)")" &&
		find . -regextype egrep \( -name 'modules.*' -o \
			-regex '.*/(coresight/.*|9p.*|netfs|fscache|configfs|virtio(|_ring|_mmio|_console))\.ko.*' \) \
			-exec cp --parents -t "$modules" {} +)
	find lib -name '*.ko.xz' -exec unxz {} +
}

keep_coresight_source() {
	mkdir coresight
	tar -xf usr/src/linux-source-*.tar.xz -C coresight --strip-components=4 --wildcards \
		'*/drivers/hwtracing/coresight'
	rm usr/src/linux-source-*.tar.xz
}

# Debian's 6.1 is configured without them.
build_sink_drivers() {
	cp -r coresight all/sinks
	cat >all/sinks/Kbuild <<-END
		obj-m := coresight-tmc.o coresight-etb10.o coresight-tpiu.o
		coresight-tmc-y := coresight-tmc-core.o coresight-tmc-etf.o coresight-tmc-etr.o
	END
	env -u MAKEFLAGS make -C build -j"$(nproc)" M="$PWD/all/sinks" ARCH=arm64 \
		CROSS_COMPILE=aarch64-linux-gnu- CONFIG_DEBUG_INFO_BTF_MODULES= modules
	aarch64-linux-gnu-strip --strip-debug all/sinks/*.ko
	mv all/sinks/*.ko "lib/modules/$1/kernel/drivers/hwtracing/coresight/"
}

# The host's build of Debian's modpost takes the host's size for the pointer in an AMBA ID.
use_targets_modpost() {
	local folder

	unpack_packages all/target "$1:$GUEST_ARCH"
	folder=$(echo usr/lib/linux-kbuild-*/scripts/mod)
	mv all/target/"$folder"/modpost.real-lsb-32 "$folder/modpost.target"
	rm "$folder/modpost"
	# shellcheck disable=SC2016 # that script expands them
	printf '#!/bin/sh\nexec qemu-arm -L /usr/%s "$0.target" "$@"\n' "$TRIPLET" >"$folder/modpost"
	chmod +x "$folder/modpost"
}

# Leaves Image, lib/modules/, coresight/ with that part of the source, and build/, a KDIR for
# cross-compiling.
download_kernel() {
	local release headers common kbuild packages

	cd "$1" || return
	release=$(newest_release)
	headers=linux-headers-$release
	common=$(dependency_of "$headers" 'linux-headers-')
	kbuild=$(dependency_of "$headers" linux-kbuild-)
	packages=("linux-image-$release")
	[ "$KERNEL_NAME" != 7.3 ] || packages=(linux-{base,binary,modules}-"$release")
	unpack_packages all "${packages[@]}" "$headers" "$common" "$kbuild:$HOST_ARCH" \
		"linux-source-$(grep -oP '^\d+\.\d+' <<<"$release")=$(version_of "$headers")"

	find all -type f -name 'vmlinuz*' -exec mv {} Image \;
	keep_headers "$release"
	keep_modules "$release"
	keep_coresight_source
	case $KERNEL_NAME in
	6.1) build_sink_drivers "$release" ;;
	7.3) add_trixie_tools ;;
	armmp) use_targets_modpost "$kbuild" ;;
	esac
	rm -r all
}

kernel_dir() {
	# shellcheck disable=SC2034 # debian.sh reads it
	local DEBIAN_RELEASE=$DEBIAN_RELEASE APT_STATE=$APT_STATE APT_ARCH=$GUEST_ARCH

	case $KERNEL_NAME in
	7.3) DEBIAN_RELEASE=trixie APT_STATE=$CACHE/apt-trixie ;;
	armmp) APT_STATE=$CACHE/apt-armhf ;;
	5.10) DEBIAN_RELEASE=bullseye APT_STATE=$CACHE/apt-bullseye ;;
	esac
	if [ -f "$TOP/tools/vboard/$KERNEL_NAME.config" ]; then
		built_kernel_dir
		return
	fi
	downloaded "kernel-$KERNEL_NAME" "downloading Debian's $GUEST_ARCH kernel $KERNEL_NAME" download_kernel \
		"$(declare -f newest_release keep_headers keep_modules keep_coresight_source \
			build_sink_drivers use_targets_modpost add_trixie_tools run_on_trixie_libraries)"
}

# make, set up for that kernel. Modules get no BTF, so it does not matter which pahole there is.
cross_make() {
	local kernel

	kernel=$(kernel_dir)
	# shellcheck disable=SC2016 # make expands it
	env -u MAKEFLAGS -u CC -u CFLAGS -u CPPFLAGS -u LDFLAGS \
		make --no-print-directory -j"$(nproc)" ARCH="$KERNEL_ARCH" CROSS_COMPILE="$TRIPLET-" \
		KDIR="$kernel/build" CONFIG_DEBUG_INFO_BTF_MODULES= \
		PAHOLE_VERSION='$(CONFIG_PAHOLE_VERSION)' "$@"
}

download_kernel_tools() {
	unpack_packages "$1/all" linux-source-6.12
	tar -xf "$1"/all/usr/src/linux-source-6.12.tar.xz -C "$1" --strip-components=1 --wildcards \
		'*/scripts/'{checkpatch.pl,spelling.txt,const_structs.checkpatch} \
		'*/tools/testing/selftests/kselftest'{.h,_harness.h}
	rm -r "$1/all"
}

kernel_tools_dir() {
	downloaded kernel-tools "downloading kselftest's harness and checkpatch" download_kernel_tools
}
