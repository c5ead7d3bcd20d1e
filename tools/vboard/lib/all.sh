# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source-path=SCRIPTDIR
#
# Sourced by each script that needs the cache.

set -euo pipefail
shopt -s inherit_errexit

TOP=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../..")

. "$TOP/tools/vboard/lib/cache.sh"
. "$TOP/tools/vboard/lib/debian.sh"
. "$TOP/tools/vboard/lib/trixie.sh"
. "$TOP/tools/vboard/lib/kernel.sh"
. "$TOP/tools/vboard/lib/built-kernel.sh"
. "$TOP/tools/vboard/lib/qemu.sh"
. "$TOP/tools/vboard/lib/guest.sh"
