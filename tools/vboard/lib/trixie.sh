# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# A kernel from Debian 13 wants that release's compiler, and its kbuild that release's C library.
# They are unpacked beside its headers and started through their own loader, which needs no chroot.

# Replaces program $1 with a script that runs it. The paths are relative, so the tree can move.
run_on_trixie_libraries() {
	local libraries loader

	libraries=$(realpath --relative-to="$(dirname "$1")" "usr/lib/$(gcc -dumpmachine)")
	loader=$(basename "$(dirname "$1")/$libraries"/ld-linux-*)
	mv "$1" "$1.elf"
	cat >"$1" <<-END
		#!/bin/sh
		self=\$(readlink -f "\$0")
		libraries=\${self%/*}/$libraries
		exec "\$libraries/$loader" --library-path "\$libraries" --argv0 "\$self" "\$self.elf" "\$@"
	END
	chmod +x "$1"
}

# In a folder that has the headers in usr/ and build/.
add_trixie_tools() {
	local compiler packages file

	compiler=$(grep -oP '^CC = .*\Kgcc-[0-9]+' build/.kernelvariables)-aarch64-linux-gnu
	mapfile -t packages < <(with_dependencies -o APT::Architecture="$HOST_ARCH" "$compiler" libelf1t64)
	unpack_packages . -o APT::Architecture="$HOST_ARCH" "${packages[@]}"

	find usr/{bin,libexec} usr/lib/linux-kbuild-* -type f -executable ! -name '*.so*' | sort |
		while read -r file; do
			! cmp -sn 4 "$file" /bin/sh || run_on_trixie_libraries "$file"
		done
	# shellcheck disable=SC2016 # make expands it
	sed -i 's|^override CROSS_COMPILE = |&$(abspath $(objtree)/../../bin)/|' build/.kernelvariables
}
