/* SPDX-License-Identifier: GPL-2.0 */
/* Compiles only if filters.h agrees with the core's private header. */
#include <linux/perf_event.h>

#include "coresight-etm-perf.h"
#include "filters.h"
#include "in-source.h"

static const int filters_agree[][1] __maybe_unused = {
#include "filters-list.h"
};
