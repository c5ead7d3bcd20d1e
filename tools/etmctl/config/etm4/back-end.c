// SPDX-License-Identifier: GPL-2.0
/* The back end for ETMv4 and ETE. */
#include "etm4.h"

static void limit_sync_period(const struct etmx_caps *caps, struct etmx_image *image, u64 bytes)
{
	u64 wanted = max_t(u64, fls(bytes), SYNCPR_MIN + 1) - 1, *period = &image->reg[TRCSYNCPR];

	if (caps->has.of[ETMX_SYNC_PERIOD] && (!*period || wanted < *period))
		*period = wanted;
}

static bool has_filters(const struct etmx_caps *caps, const struct etmx_image *image)
{
	const u64 *reg = image->reg;

	return reg[TRCVIIECTLR] || reg[TRCVISSCTLR] || reg[TRCVIPCSSCTLR] ||
	       (reg[TRCVICTLR] & EVENT_MASK) != EVENT_ALWAYS;
}

static bool marks_trace(const struct etmx_image *image)
{
	return image->reg[TRCEVENTCTL1R] & EVENTCTL1R_INSTEN;
}

static bool is_edge(const struct etmx_caps *caps, u64 address)
{
	return address == ~0ULL || !(address << 16);
}

const struct back_end etm4_back_end = {
	.features = etm4_features,
	.addresses = TRCACVR,
	.start_stop = TRCVISSCTLR,
	.add_feature = etm4_add_feature,
	.add_filters = etm4_add_filters,
	.limit_sync_period = limit_sync_period,
	.request_timestamps = etm4_request_timestamps,
	.explain_register = etm4_explain_register,
	.explain = etm4_explain,
	.why_silent = etm4_why_silent,
	.can_trace_kernel = etm4_can_trace_kernel,
	.has_filters = has_filters,
	.marks_trace = marks_trace,
	.is_edge = is_edge,
};
