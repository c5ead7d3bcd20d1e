# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The words come from etmctl itself, so they cannot fall out of date.

_etmctl() {
	local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words=

	if [ "$COMP_CWORD" -eq 1 ]; then
		words=$("$1" --help | awk '/^  [a-z]/ { print $1 }')
	elif [ "$previous" = --preset ]; then
		words=$("$1" presets 2>/dev/null | awk '/^[^ ]/ { print $1 }')
	elif [ "$previous" = --sink ]; then
		words=$("$1" list 2>/dev/null | awk '/path:/ && !/off chip/ { print $NF }')
	elif [ "$previous" = --format ]; then
		words="summary calls instructions packets perfetto pftrace ctf dinero folded autofdo bolt lcov
			latency events ranges"
	elif [ "$previous" = --decoder ]; then
		words="native opencsd"
	elif [ "$previous" = --weight ]; then
		words="instructions time cycles"
	elif [ "$previous" = --stop-on ] && [ "${COMP_WORDS[1]}" = start ]; then
		words=panic
	elif [ "$previous" = --stop-on ]; then
		words="crash data-abort mark:"
	elif [ "$previous" = --core ] && [ "${COMP_WORDS[1]}" = decode ]; then
		words=$("$1" decode --core '?' /dev/null 2>&1 | grep -oE '(cortex|neoverse)-\w+')
	elif [ "$previous" = --core ]; then
		words="cortex-a53 cortex-a55 cortex-a57 cortex-a7 cortex-a9 cortex-a15"
	elif [[ $current == -* ]]; then
		words=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oP '^  (-., |    )\K--[a-z-]+')
	fi
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _etmctl etmctl
