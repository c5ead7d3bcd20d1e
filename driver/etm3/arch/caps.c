// SPDX-License-Identifier: GPL-2.0
/* What a PTM or an ETMv3 has, from its ID registers. */
#include "regs.h"

void etm3_caps_init(struct etmx_caps *caps, u32 kernel_start)
{
	u32 ccr = caps->idr[ETMCCR], ccer = caps->idr[ETMCCER], *has = caps->has.of;
	unsigned int pairs = FIELD_GET(ETMCCR_PAIRS, ccr);

	caps->has.family = ETMX_ETM3;
	caps->kernel_start = kernel_start;

	has[ETMX_ADDRESS] = etmx_first_of(2 * pairs, ETMX_MAX_ADDRESSES);
	has[ETMX_RANGE] = etmx_first_of(pairs, ETMX_MAX_ADDRESSES / 2);
	has[ETMX_COUNTER] = etmx_first_of(FIELD_GET(ETMCCR_COUNTERS, ccr), ETMX_MAX_COUNTERS);
	has[ETMX_STATE] = ccr & ETMCCR_SEQUENCER ? GENMASK(ETM3_STATES - 1, 0) : 0;
	/* As a trigger counts them: the steps from the first state to the last. */
	has[ETMX_TRANSITION] = has[ETMX_STATE] >> 1;
	has[ETMX_CONTEXT_ID] = etmx_first_of(FIELD_GET(ETMCCR_CONTEXTS, ccr), ETM3_MAX_CONTEXTS);
	has[ETMX_INPUT] = etmx_first_of(FIELD_GET(ETMCCER_SELECTORS, ccer), ETMX_MAX_INPUTS);
	has[ETMX_OUTPUT] = etmx_first_of(FIELD_GET(ETMCCR_OUTPUTS, ccr), ETM3_MAX_OUTPUTS);

	has[ETMX_CORE] = 1;
	has[ETMX_STATUS] = 1;
	has[ETMX_SYNC_PERIOD] = 1;
	has[ETMX_START_STOP] = !!(ccr & ETMCCR_START_STOP);
	has[ETMX_STALL] = !!(ccr & ETMCCR_FIFOFULL);
	has[ETMX_SINGLE_FILTER] = !etm3_is_ptm(caps);
	has[ETMX_AUXILIARY] = etm3_is_ptm(caps) || etm3_compares_modes(caps);
	has[ETMX_TIMESTAMPS] = !!(ccer & ETMCCER_TIMESTAMPS);
	has[ETMX_VMID] = !!(ccer & ETMCCER_VMID);
	has[ETMX_INPUT_SELECT] = !!has[ETMX_INPUT];
	has[ETMX_CONTEXT_ID_MASK] = !!has[ETMX_CONTEXT_ID];
}

u64 etm3_missing_fields(const struct etmx_caps *caps, enum etmx_reg first, unsigned int n)
{
	const u32 *has = caps->has.of;

	switch (first) {
	case ETMCR:
		return etmx_unless(has[ETMX_STALL], ETMCR_STALL) |
		       etmx_unless(has[ETMX_TIMESTAMPS], ETMCR_TIMESTAMPS) |
		       etmx_unless(caps->idr[ETMCCER] & ETMCCER_RETURN_STACK, ETMCR_RETURN_STACK) |
		       etmx_unless(has[ETMX_VMID], ETMCR_VMID);
	case ETMTSSCR:
		return ~(has[ETMX_ADDRESS] | has[ETMX_ADDRESS] << 16);
	case ETMTECR2:
		return ~has[ETMX_ADDRESS];
	case ETMTECR1:
		return (ETMTECR1_RANGES & ~has[ETMX_RANGE]) |
		       etmx_unless(has[ETMX_START_STOP], ETMTECR1_START_STOP);
	case ETMACTR:
		return etmx_unless(etm3_compares_modes(caps), ETMACTR_MODES & ~ETMACTR_SECURITY) |
		       etmx_unless(has[ETMX_VMID], ETMACTR_VMID);
	case ETMEXTINSELR:
		return ~(BIT_ULL(8 * etmx_count(caps, ETMX_INPUT)) - 1);
	default:
		return 0;
	}
}
