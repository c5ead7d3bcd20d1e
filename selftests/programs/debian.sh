# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Debian's own arm64 programs, for the tests and the benchmark. It needs tools/vboard/lib/all.sh.

download_programs() {
	unpack_packages "$1" sqlite3 libsqlite3-0 libreadline8 libtinfo6 zlib1g luajit libluajit-5.1-2
}

# Into bin and lib, in the folder $1.
copy_debian_programs() {
	local debian

	debian=$(downloaded programs "downloading sqlite3 and LuaJIT for arm64" download_programs)
	mkdir -p "$1"/{bin,lib}
	cp -L "$debian"/usr/bin/{sqlite3,luajit} "$1/bin"
	cp -L "$debian"/{usr/,}lib/aarch64-linux-gnu/lib*.so.? "$1/lib"
}
