# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Debian's Arm and source packages, through an apt state of our own that leaves the host's alone.

# A caller that makes these local gets packages from bullseye, from trixie and its backports, or for armhf.
DEBIAN_RELEASE=bookworm
APT_STATE=$CACHE/apt
APT_ARCH=arm64
HOST_ARCH=$(dpkg --print-architecture)

private_apt() {
	APT_CONFIG=$APT_STATE/apt.conf "$@"
}

host_mirror() {
	# shellcheck disable=SC2016 # apt expands it
	apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' "Codename: $1" | sed -n 1p
}

write_apt_state() {
	local signed='[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]' main security sources

	main=${DEBIAN_MIRROR:-$(host_mirror bookworm)}
	security=${DEBIAN_SECURITY_MIRROR:-$(host_mirror bookworm-security)}
	: "${main:=http://deb.debian.org/debian}" "${security:=http://security.debian.org/debian-security}"

	mkdir -p "$APT_STATE"/{lists/partial,archives/partial,empty}
	: >"$APT_STATE/status"
	case $DEBIAN_RELEASE in
	bookworm)
		sources=(deb "$main bookworm" deb "$security bookworm-security"
			deb-src "$main bookworm" deb-src "$security bookworm-security")
		;;
	bullseye) sources=(deb "$main bullseye" deb "$security bullseye-security") ;;
	trixie) sources=(deb "$main trixie" deb "$main trixie-backports") ;;
	esac
	printf "%s $signed %s main\n" "${sources[@]}" >"$APT_STATE/sources.list"
	{
		apt-config dump Acquire::http Acquire::https
		cat <<-END
			Dir::State "$APT_STATE";
			Dir::State::status "$APT_STATE/status";
			Dir::Cache "$APT_STATE";
			Dir::Etc::Main "/dev/null";
			Dir::Etc::Parts "$APT_STATE/empty";
			Dir::Etc::PreferencesParts "$APT_STATE/empty";
			Dir::Etc::SourceParts "$APT_STATE/empty";
			Dir::Etc::SourceList "$APT_STATE/sources.list";
			APT::Architecture "$APT_ARCH";
			APT::Architectures { "$APT_ARCH"; "$HOST_ARCH"; };
			APT::Install-Recommends "false";
			APT::Sandbox::User "$(id -un)";
			Acquire::Languages "none";
			Acquire::Retries "3";
		END
	} >"$APT_STATE/apt.conf"
}

# A mirror drops a version once it has the next, so every download starts from fresh lists.
update_lists() {
	write_apt_state
	private_apt apt-get update --error-on=any
}

# Prints the name of the one dependency of package $1 that matches $2.
dependency_of() {
	private_apt apt-cache depends "$1" | grep -oP "Depends: <?\K$2[^>:]*" | sed -n 1p
}

version_of() {
	private_apt apt-cache show --no-all-versions "$1" | sed -n 's/^Version: //p'
}

# unpack_packages DIR PACKAGE...
unpack_packages() {
	local dir=$1 deb

	shift
	mkdir -p "$dir/debs"
	(cd "$dir/debs" && private_apt apt-get download "$@")
	for deb in "$dir"/debs/*.deb; do
		dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink -C "$dir"
	done
	rm -r "$dir/debs"
}

# Prints the named packages and all that they depend on.
with_dependencies() {
	private_apt apt-get --simulate install "$@" | awk '$1 == "Inst" { print $2 }'
}

download_under_lock() {
	(
		flock 8
		update_lists
		"$DOWNLOADER" "$1"
	) 8>"$CACHE/apt.lock"
}

# downloaded NAME WHAT DOWNLOADER [KEY]: `cached`, for a step that needs the mirror.
downloaded() {
	local DOWNLOADER=$3

	cached "$1" "$(declare -f "$3") ${4:-} ${DEBIAN_MIRROR:-} ${DEBIAN_SECURITY_MIRROR:-}" "$2" \
		download_under_lock
}
