# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Debian's arm64 kernel, its headers, and the few tools that we use from its source.

# Makes the functions below mean that kernel. Fails if there is none of that name.
select_kernel() {
	[ "$1" = 6.12 ]
}

# Leaves Image, lib/modules/ and build/, a KDIR for cross-compiling.
download_kernel() {
	local dir=$1 image headers common kbuild release

	image=$(dependency_of linux-image-6.12-arm64 linux-image-)
	release=${image#linux-image-}
	headers=linux-headers-$release
	common=$(dependency_of "$headers" linux-headers-)
	kbuild=$(dependency_of "$headers" linux-kbuild-)
	unpack_packages "$dir/all" "$image" "$headers" "$common" "$kbuild:$HOST_ARCH"

	cd "$dir" || return
	mv "all/boot/vmlinuz-$release" Image
	mkdir -p usr/lib
	mv all/usr/src usr/
	mv "all/usr/lib/$kbuild" usr/lib/
	ln -s "usr/src/$headers" build
	# shellcheck disable=SC2016 # make expands it
	sed -i 's|/usr/src/|$(dir $(realpath $(firstword $(MAKEFILE_LIST))))../|' build/Makefile

	# Unpacked here, because unpacking them in the guest would be paid at every boot.
	mkdir -p "lib/modules/$release"
	(cd "$(dirname "$(find all -name modules.order)")" &&
		find . -regextype egrep \( -name 'modules.*' -o \
			-regex '.*/(coresight/.*|9p.*|netfs|configfs|virtio(|_ring|_mmio|_console))\.ko.*' \) \
			-exec cp --parents -t "$dir/lib/modules/$release" {} +)
	find lib -name '*.ko.xz' -exec unxz {} +
	rm -r all
}

kernel_dir() {
	downloaded kernel "downloading Debian's arm64 kernel 6.12" download_kernel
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
