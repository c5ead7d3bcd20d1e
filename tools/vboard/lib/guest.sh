# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The guest's root file system: Debian's packages in one archive, our own build in another.

pack() {
	(cd "$1" && find . | cpio --quiet -o -H newc -R 0:0)
}

# Leaves sysroot/ to cross-compile against, and root.cpio with the same libraries.
download_userland() {
	local dir=$1 packages link

	mapfile -t packages < <(with_dependencies busybox kmod linux-perf libc6-dev libopencsd-dev \
		libsysfs-dev libinih-dev libelf-dev libdw-dev libcapstone-dev libjson-c-dev \
		libiberty-dev libstdc++-12-dev libbz2-dev libzstd-dev)
	mkdir -p "$dir"/sysroot/usr/{bin,sbin,lib}
	ln -s usr/{bin,sbin,lib} "$dir/sysroot/"
	unpack_packages "$dir/sysroot" "${packages[@]}"

	# Every megabyte is unpacked at every boot.
	cp -a "$dir/sysroot" "$dir/root"
	rm -rf "$dir"/root/usr/{share,include,lib/python3*,lib/*/{gconv,perl,perl-base}}
	find "$dir/root" -name '*.a' -delete
	find "$dir"/root/usr/{bin,sbin} -mindepth 1 -regextype egrep \
		! -regex '.*/(busybox|perf|kmod|(ins|rm|ls|dep)mod|modprobe|modinfo)' -delete
	pack "$dir/root" >"$dir/root.cpio"
	rm -r "$dir/root"

	find "$dir/sysroot" -lname '/*' | while read -r link; do
		ln -sfnr "$dir/sysroot$(readlink "$link")" "$link"
	done
}

userland_dir() {
	# shellcheck disable=SC2034 # debian.sh reads it
	local APT_ARCH=$GUEST_ARCH APT_STATE=$APT_STATE

	[ "$GUEST_ARCH" = arm64 ] || APT_STATE+=-$GUEST_ARCH
	downloaded userland "downloading busybox, perf and libraries for $GUEST_ARCH" download_userland \
		"${GUEST_ARCH#arm64}"
}

# Kept for each checkout, so that rebuilds are quick.
guest_objects_dir() {
	cached objects "$TOP $(userland_dir)" "building for $GUEST_ARCH from scratch" true
}

# Only the module is built once for each kernel.
module_objects_dir() {
	local objects

	objects=$(guest_objects_dir)
	[ "$KERNEL_NAME" = "$DEFAULT_KERNEL" ] && echo "$objects/driver" || echo "$objects/driver-$KERNEL_NAME"
}

# Runs the project's make for the guest.
guest_make() {
	local sysroot kernel_tools objects

	sysroot=$(userland_dir)/sysroot
	kernel_tools=$(kernel_tools_dir)
	objects=$(guest_objects_dir)
	cross_make -C "$TOP" O="$objects" MODULE_O="$(module_objects_dir)" SYSROOT="$sysroot" \
		KSELFTEST="$kernel_tools/tools/testing/selftests" "$@"
}

build_guest() {
	local root=$1/root release

	release=$(basename "$KERNEL"/lib/modules/*)
	mkdir -p "$root/usr/lib"
	ln -s usr/lib "$root/lib"
	cp -r "$KERNEL/lib/modules" "$root/usr/lib/"
	guest_make guest-root DESTDIR="$root" MODULE_DIR="$root/lib/modules/$release/updates"
	PATH=$PATH:/sbin depmod -b "$root" "$release"
	pack "$root" >"$1/guest.cpio"
}

# Leaves guest.cpio, and root/ with the same files.
guest_dir() {
	local KERNEL userland

	KERNEL=$(kernel_dir)
	userland=$(userland_dir)
	kernel_tools_dir >/dev/null
	cached guest "$KERNEL $userland
		$(key_of_files Makefile driver tools/{etmctl,libetmtrace} tools/vboard/{guest,lib} selftests Documentation)" \
		"building the driver, etmctl and the selftests for $GUEST_ARCH" build_guest
}
