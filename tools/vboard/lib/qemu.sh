# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# QEMU, from Debian's source, with our hooks and model.

download_qemu() {
	cd "$1" || return
	private_apt apt-get source --only-source qemu
	mv qemu-*/ src
	rm qemu_*
}

qemu_source_dir() {
	downloaded qemu-source "downloading QEMU's source" download_qemu
}

patch_qemu() {
	cp -a "$QEMU_SOURCE/src/." "$1"
	patch -d "$1" -p1 <"$TOP/tools/vboard/qemu/hooks.patch"
	cp "$TOP/tools/vboard/qemu/devices.mak" "$1/configs/devices/aarch64-softmmu/vboard.mak"
}

configure_qemu() {
	./configure --target-list=aarch64-softmmu --without-default-features \
		--without-default-devices --with-devices-aarch64=vboard --enable-fdt=system \
		--enable-virtfs --enable-attr --enable-cap-ng --disable-install-blobs \
		--with-git-submodules=ignore --disable-debug-info --disable-werror \
		--disable-stack-protector
}

# The tree keeps its objects, so a change to the model, or an interruption, costs seconds.
build_qemu() {
	cd "$QEMU_TREE" || return
	rm -rf hw/vboard
	mkdir hw/vboard
	cp -r "$TOP"/tools/vboard/{model,qemu} hw/vboard/
	# Touching hooks.h would rebuild the translator each time.
	cmp -s hw/vboard/qemu/hooks.h hooks.h.seen || cp hw/vboard/qemu/hooks.h hooks.h.seen
	touch -r hooks.h.seen hw/vboard/qemu/hooks.h
	(cd hw/vboard && printf "specific_ss.add(files('%s'))\n" model/*.c qemu/*.c >meson.build)
	if [ ! -e build/configured ]; then
		configure_qemu
		touch build/configured
	fi
	ninja -C build qemu-system-aarch64
	cp build/qemu-system-aarch64 "$1/"
}

qemu_tree_dir() {
	local QEMU_SOURCE

	QEMU_SOURCE=$(qemu_source_dir)
	cached qemu-tree "$QEMU_SOURCE $(declare -f configure_qemu)
		$(key_of_files tools/vboard/qemu/{hooks.patch,devices.mak})" "patching QEMU" patch_qemu
}

qemu_dir() {
	local QEMU_TREE

	QEMU_TREE=$(qemu_tree_dir)
	cached qemu "$QEMU_TREE $(key_of_files tools/vboard/{model,qemu})" \
		"building QEMU with the hardware model (minutes, the first time)" build_qemu
}
