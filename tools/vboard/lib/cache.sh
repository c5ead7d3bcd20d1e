# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The cache: a folder for each download or build, named after its inputs.

CACHE=${VBOARD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/etmctl}

say() {
	printf 'vboard: %s\n' "$*" >&2
}

# 125 is what env and timeout return when they, not their command, failed.
die() {
	say "$@"
	exit 125
}

# Hashes names and contents, so that any checkout of the same code gets the same key.
key_of_files() {
	(cd "$TOP" && find "$@" -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum) | sha256sum
}

# cached NAME KEY WHAT BUILDER: prints the folder for NAME, which `BUILDER DIR` fills if it is new.
# The folder gets its name only once it is whole, so an interrupted build is just done again.
cached() {
	local name=$1 what=$3 builder=$4 dir status

	dir=$CACHE/$name-$(sha256sum <<<"$2" | cut -c1-16)
	if [ ! -d "$dir" ]; then
		mkdir -p "$CACHE"
		(
			flock 9
			[ ! -d "$dir" ] || exit 0
			say "$what"
			rm -rf "$CACHE/$name.partial"
			mkdir "$CACHE/$name.partial"
			# Not `builder || die`: that would turn off set -e inside the builder.
			set +e
			(
				set -e
				"$builder" "$CACHE/$name.partial"
			) >"$CACHE/$name.log" 2>&1 </dev/null
			status=$?
			set -e
			if [ "$status" -ne 0 ]; then
				tail -n 40 "$CACHE/$name.log" | cut -c1-200 >&2
				die "failed; the whole log is $CACHE/$name.log"
			fi
			mv "$CACHE/$name.partial" "$dir"
			find "$CACHE" -maxdepth 1 -regex ".*/$name-[0-9a-f]+" -mtime +7 -exec rm -rf {} +
		) 9>"$CACHE/$name.lock"
	fi
	touch "$dir"
	printf '%s\n' "$dir"
}
