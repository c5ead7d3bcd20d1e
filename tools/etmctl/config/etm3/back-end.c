// SPDX-License-Identifier: GPL-2.0
/* The back end for PTM and ETMv3. */
#include "etm3.h"

#define SHORTEST_SYNC_PERIOD 256

static void limit_sync_period(const struct etmx_caps *caps, struct etmx_image *image, u64 bytes)
{
	u64 *period = &image->reg[ETMSYNCFR];
	u64 wanted = BIT(fls(max_t(u64, bytes, SHORTEST_SYNC_PERIOD)) - 1);

	*period = min_t(u64, wanted, *period ?: LONGEST_SYNC_PERIOD);
}

static bool can_trace_kernel(const struct etmx_caps *caps, const struct etmx_image *image)
{
	return etm3_levels_traced(caps, image) & ETM3_KERNEL;
}

static bool has_filters(const struct etmx_caps *caps, const struct etmx_image *image)
{
	struct etmx_image rest = *image;

	etm3_forget_levels(caps, &rest);
	return etm3_lists_addresses(&rest) || (rest.reg[ETMTECR1] & ETMTECR1_START_STOP) ||
	       rest.reg[ETMTEEVR] != ETM3_ALWAYS;
}

static bool marks_trace(const struct etmx_image *image)
{
	return image->reg[ETMTRIGGER] != ETM3_NEVER;
}

static bool is_edge(const struct etmx_caps *caps, u64 address)
{
	return address == caps->kernel_start || address == ETM3_LAST_ADDRESS;
}

const struct back_end etm3_back_end = {
	.features = etm3_features,
	.addresses = ETMACVR,
	.start_stop = ETMTSSCR,
	.busy_comparators = 3,
	.add_feature = etm3_add_feature,
	.add_filters = etm3_add_filters,
	.limit_sync_period = limit_sync_period,
	.request_timestamps = etm3_request_timestamps,
	.explain_register = etm3_explain_register,
	.explain = etm3_explain,
	.why_silent = etm3_why_silent,
	.can_trace_kernel = can_trace_kernel,
	.has_filters = has_filters,
	.marks_trace = marks_trace,
	.is_edge = is_edge,
};
