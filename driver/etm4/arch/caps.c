// SPDX-License-Identifier: GPL-2.0
/* What a unit has, from its ID registers. */
#include "regs.h"

static u64 first(unsigned int count)
{
	return BIT_ULL(count) - 1;
}

static unsigned int selector_pairs(const u32 *idr)
{
	unsigned int pairs = FIELD_GET(IDR4_NUMRSPAIR, idr[4]);

	/* From v4.3, 0 means not even the fixed pair. */
	return !pairs && FIELD_GET(IDR1_MINOR, idr[1]) >= 3 ? 0 : pairs + 1;
}

void etm4_caps_init(struct etmx_caps *caps, unsigned int kernel_el)
{
	const u32 *idr = caps->idr;
	unsigned int pairs = selector_pairs(idr);
	unsigned int ranges = FIELD_GET(IDR4_NUMACPAIRS, idr[4]);
	bool sequencer = FIELD_GET(IDR5_NUMSEQSTATE, idr[5]);
	u32 *has = caps->has.of;

	caps->has.family = ETMX_ETM4;
	caps->kernel_start = BIT_ULL(63);
	caps->va_bits = 48;
	caps->kernel_el = kernel_el;

	has[ETMX_INPUT] = etmx_first_of(FIELD_GET(IDR5_NUMEXTINSEL, idr[5]), ETMX_MAX_INPUTS);
	has[ETMX_PE_COMPARATOR] = etmx_first_of(FIELD_GET(IDR4_NUMPC, idr[4]), 8);
	has[ETMX_COUNTER] = etmx_first_of(FIELD_GET(IDR5_NUMCNTR, idr[5]), ETMX_MAX_COUNTERS);
	has[ETMX_STATE] = sequencer ? first(ETMX_TRANSITIONS + 1) : 0;
	has[ETMX_TRANSITION] = sequencer ? first(ETMX_TRANSITIONS) : 0;
	has[ETMX_SELECTOR] = first(2 * pairs) & ~first(2);
	has[ETMX_SINGLE_SHOT] = etmx_first_of(FIELD_GET(IDR4_NUMSSCC, idr[4]),
					      ETMX_MAX_SINGLE_SHOTS);
	has[ETMX_ADDRESS] = etmx_first_of(2 * ranges, ETMX_MAX_ADDRESSES);
	has[ETMX_RANGE] = etmx_first_of(ranges, ETMX_MAX_ADDRESSES / 2);
	has[ETMX_CONTEXT_ID] = etmx_first_of(FIELD_GET(IDR4_NUMCIDC, idr[4]), ETMX_MAX_CONTEXTS);
	has[ETMX_VMID] = etmx_first_of(FIELD_GET(IDR4_NUMVMIDC, idr[4]), ETMX_MAX_CONTEXTS);
	has[ETMX_EVENT] = pairs ? first(FIELD_GET(IDR0_NUMEVENT, idr[0]) + 1) : 0;

	has[ETMX_CORE] = 1;
	has[ETMX_START_STOP] = 1;
	has[ETMX_PE_SELECT] = !!(idr[3] & (IDR3_NUMPROC_HIGH | IDR3_NUMPROC_LOW));
	has[ETMX_STALL] = !!(idr[3] & IDR3_STALLCTL);
	has[ETMX_SYNC_PERIOD] = !(idr[3] & IDR3_SYNCPR_FIXED);
	has[ETMX_ADDRESS_FILTER] = !!ranges;
	has[ETMX_PE_FILTER] = !!has[ETMX_PE_COMPARATOR];
	has[ETMX_TIMESTAMPS] = !!(idr[0] & IDR0_TSSIZE);
	has[ETMX_CYCLE_COUNTS] = !!(idr[0] & IDR0_TRCCCI);
	has[ETMX_BROADCAST_FILTER] = (idr[0] & IDR0_TRCBB) && ranges;
	has[ETMX_Q_FILTER] = (idr[0] & IDR0_QSUPP) && (idr[0] & IDR0_QFILT);
	has[ETMX_INPUT_SELECT] = has[ETMX_INPUT] && !etm4_is_ete(caps);
	has[ETMX_INPUT_EVENT] = etm4_is_ete(caps) ? has[ETMX_INPUT] : 0;
	has[ETMX_SINGLE_SHOT_PE] = has[ETMX_PE_COMPARATOR] ? has[ETMX_SINGLE_SHOT] : 0;
	has[ETMX_CONTEXT_ID_MASK] = first((etmx_count(caps, ETMX_CONTEXT_ID) + 3) / 4);
	has[ETMX_VMID_MASK] = first((etmx_count(caps, ETMX_VMID) + 3) / 4);
}

static u64 missing_features(const u32 *idr)
{
	unsigned int q_support = FIELD_GET(IDR0_QSUPP, idr[0]);

	return etmx_unless(FIELD_GET(IDR0_INSTP0, idr[0]) == 3, CONFIGR_INSTP0) |
	       etmx_unless(idr[0] & IDR0_TRCBB, CONFIGR_BB) |
	       etmx_unless(idr[0] & IDR0_TRCCCI, CONFIGR_CCI) |
	       etmx_unless(idr[2] & IDR2_CIDSIZE, CONFIGR_CID) |
	       etmx_unless(idr[2] & IDR2_VMIDSIZE, CONFIGR_VMID) |
	       etmx_unless(idr[0] & IDR0_TRCCOND, CONFIGR_COND) |
	       etmx_unless(idr[0] & IDR0_TSSIZE, CONFIGR_TS) |
	       etmx_unless(idr[0] & IDR0_RETSTACK, CONFIGR_RS) |
	       etmx_unless(q_support, CONFIGR_QE) |
	       etmx_unless(q_support & 2, FIELD_PREP(CONFIGR_QE, 2)) |
	       etmx_unless(idr[2] & IDR2_VMIDOPT, CONFIGR_VMIDOPT);
}

/* A mask register has a byte for each of four comparators. */
static u64 missing_masks(u32 comparators, unsigned int n)
{
	return ~first(8 * fls((comparators >> 4 * n) & 0xf));
}

u64 etm4_missing_fields(const struct etmx_caps *caps, enum etmx_reg first_reg, unsigned int n)
{
	const u32 *idr = caps->idr, *has = caps->has.of;
	u32 missing_levels = FIELD_GET(IDR3_EXLEVEL, ~idr[3]);

	switch (first_reg) {
	case TRCCONFIGR:
		return missing_features(idr);
	case TRCEVENTCTL0R:
		return ~first(8 * etmx_count(caps, ETMX_EVENT));
	case TRCEVENTCTL1R:
		return (EVENTCTL1R_INSTEN & ~has[ETMX_EVENT]) |
		       etmx_unless(idr[5] & IDR5_ATBTRIG, EVENTCTL1R_ATB) |
		       etmx_unless(idr[5] & IDR5_LPOVERRIDE, EVENTCTL1R_LPOVERRIDE);
	case TRCSTALLCTLR:
		return etmx_unless(idr[3] & IDR3_NOOVERFLOW, STALLCTLR_NOOVERFLOW) |
		       etmx_unless(!etm4_is_ete(caps), STALLCTLR_INSTPRIORITY);
	case TRCVICTLR:
		return FIELD_PREP(VICTLR_EXLEVEL, missing_levels) |
		       etmx_unless(idr[3] & IDR3_TRCERR, VICTLR_TRCERR);
	case TRCEXTINSELR:
		return ~first(8 * etmx_count(caps, ETMX_INPUT));
	case TRCCNTCTLR:
		return etmx_unless(n % 2, CNTCTLR_CHAIN);
	case TRCRSCTLR:
		return etmx_unless(n % 2 == 0, RSCTLR_PAIRINV);
	case TRCACATR:
		return FIELD_PREP(ACATR_EXLEVEL, missing_levels);
	case TRCVMIDCVR:
		return ~first(8 * min_t(u32, FIELD_GET(IDR2_VMIDSIZE, idr[2]), 4));
	case TRCCIDCCTLR:
		return missing_masks(has[ETMX_CONTEXT_ID], n);
	case TRCVMIDCCTLR:
		return missing_masks(has[ETMX_VMID], n);
	default:
		return 0;
	}
}
