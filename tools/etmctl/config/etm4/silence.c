// SPDX-License-Identifier: GPL-2.0
/* Finds the configurations that can never trace. It errs towards keeping quiet. */
#include "code/code.h"
#include "etm4.h"

/* For each group of resources, those that can ever be high. */
struct reach {
	const struct etmx_caps *caps;
	const u64 *reg;
	u16 can[GROUP_VMIDS + 1];
};

/* The exception levels, as in TRCIDR3, whose code can be at these addresses. */
static u32 levels_at(const struct reach *reach, u64 low, u64 high)
{
	u32 levels = FIELD_GET(IDR3_EXLEVEL, reach->caps->idr[3]);

	if (is_kernel_address(low))
		return levels &
		       FIELD_GET(VICTLR_EXLEVEL, VICTLR_EXCLUDE_EL(reach->caps->kernel_el));
	if (!is_kernel_address(high))
		return levels &
		       ~FIELD_GET(VICTLR_EXLEVEL, VICTLR_EXCLUDE_EL(reach->caps->kernel_el));
	return levels;
}

static u32 matching_levels(const struct reach *reach, unsigned int low, unsigned int high)
{
	return levels_at(reach, reach->reg[TRCACVR + low], reach->reg[TRCACVR + high]) &
	       ~FIELD_GET(ACATR_EXLEVEL, reach->reg[TRCACATR + low]);
}

static bool selector_can_be(const struct reach *reach, unsigned int n, bool wanted)
{
	u64 control = reach->reg[TRCRSCTLR + n];
	unsigned int group = FIELD_GET(RSCTLR_GROUP, control);

	if (n <= EVENT_ALWAYS)
		return n == wanted;
	if (wanted == !!(control & RSCTLR_INV) || group > GROUP_VMIDS)
		return true;
	return reach->can[group] & control;
}

static bool can_happen(const struct reach *reach, u8 event)
{
	unsigned int a = 2 * (event & 0xf);

	if (!(event & EVENT_PAIR))
		return selector_can_be(reach, event & EVENT_NUMBER, true);
	if (reach->reg[TRCRSCTLR + a] & RSCTLR_PAIRINV)
		return selector_can_be(reach, a, false) || selector_can_be(reach, a + 1, false);
	return selector_can_be(reach, a, true) && selector_can_be(reach, a + 1, true);
}

static void extend_reach(struct reach *reach)
{
	u16 *counters_states = &reach->can[GROUP_COUNTERS_STATES];
	const u64 *reg = reach->reg;

	for (unsigned int n = 0; n < ETMX_MAX_SINGLE_SHOTS; n++)
		if (((reg[TRCSSCCR + n] & reach->can[GROUP_ADDRESSES]) || reg[TRCSSPCICR + n] ||
		     (FIELD_GET(SSCCR_ARC, reg[TRCSSCCR + n]) & reach->can[GROUP_RANGES])) &&
		    (!reg[TRCSSCSR + n] || (reg[TRCSSCCR + n] & SSCCR_RST)))
			reach->can[GROUP_SINGLE_SHOTS] |= BIT(n);

	for (unsigned int n = 0; n < ETMX_MAX_COUNTERS; n++)
		if (!reg[TRCCNTVR + n] || (reg[TRCCNTCTLR + n] & CNTCTLR_CHAIN) ||
		    (n == 0 && etm4_has_reduced_counter(reach->caps)) ||
		    can_happen(reach, reg[TRCCNTCTLR + n]) ||
		    (!reg[TRCCNTRLDVR + n] && can_happen(reach, reg[TRCCNTCTLR + n] >> 8)))
			*counters_states |= BIT(n);

	for (unsigned int n = 0; n < ETMX_TRANSITIONS; n++) {
		u16 from = FIELD_PREP(RSCTLR_STATES, BIT(n)), to = from << 1;

		if ((*counters_states & from) && can_happen(reach, reg[TRCSEQEVR + n]))
			*counters_states |= to;
		if ((*counters_states & to) && can_happen(reach, reg[TRCSEQEVR + n] >> 8))
			*counters_states |= from;
	}
	if (can_happen(reach, reg[TRCSEQRSTEVR]))
		*counters_states |= FIELD_PREP(RSCTLR_STATES, 1);
}

static struct reach find_reach(const struct etmx_caps *caps, const struct etmx_image *image)
{
	struct reach reach = { .caps = caps, .reg = image->reg }, before;

	reach.can[GROUP_INPUTS] = reach.can[GROUP_PE_COMPARATORS] = RSCTLR_SELECT;
	reach.can[GROUP_CONTEXT_IDS] = reach.can[GROUP_VMIDS] = RSCTLR_SELECT;
	reach.can[GROUP_COUNTERS_STATES] = FIELD_PREP(RSCTLR_STATES, BIT(image->reg[TRCSEQSTR]));
	for (unsigned int n = 0; n < ETMX_MAX_ADDRESSES; n++) {
		u64 address = image->reg[TRCACVR + n];

		if (address && address % 2 == 0 && matching_levels(&reach, n, n))
			reach.can[GROUP_ADDRESSES] |= BIT(n);
		if (n % 2 && address && matching_levels(&reach, n - 1, n))
			reach.can[GROUP_RANGES] |= BIT(n / 2);
	}
	do {
		before = reach;
		extend_reach(&reach);
	} while (memcmp(before.can, reach.can, sizeof(reach.can)) != 0);
	return reach;
}

static bool is_excluded(const u64 *reg, u64 low, u64 high)
{
	for (unsigned int n = 0; n < ETMX_MAX_ADDRESSES; n += 2)
		if ((FIELD_GET(VIIECTLR_EXCLUDE, reg[TRCVIIECTLR]) & BIT(n / 2)) &&
		    !reg[TRCACATR + n] && reg[TRCACVR + n] <= low && high <= reg[TRCACVR + n + 1])
			return true;
	return false;
}

static const char *why_no_range(const struct reach *reach, u32 traced_levels)
{
	const u64 *reg = reach->reg;
	const char *why = is_excluded(reg, 0, ~0ULL) ? "every address is excluded" : NULL;

	for (unsigned int n = 0; n < ETMX_MAX_ADDRESSES; n += 2) {
		if (!(reg[TRCVIIECTLR] & BIT(n / 2)))
			continue;
		if (!(reach->can[GROUP_RANGES] & BIT(n / 2)))
			why = "no code can match its included ranges";
		else if (!(matching_levels(reach, n, n + 1) & traced_levels))
			why = "its included ranges lie in an exception level that is not traced";
		else if (is_excluded(reg, reg[TRCACVR + n], reg[TRCACVR + n + 1]))
			why = "what it includes is also excluded";
		else
			return NULL;
	}
	return why;
}

static const char *why_stopped(const struct reach *reach, bool activates)
{
	const u64 *reg = reach->reg;
	u32 starts = reg[TRCVISSCTLR] & VISSCTLR_START;

	if ((reg[TRCVICTLR] & VICTLR_SSSTATUS) || (reg[TRCVIPCSSCTLR] & VISSCTLR_START))
		return NULL;
	if (!starts)
		return activates ? NULL :
				   "it begins stopped (mode bit 27 is 0) and has no start point";
	return starts & reach->can[GROUP_ADDRESSES] ? NULL : "no code can match its start points";
}

struct strings etm4_why_silent(const struct etmx_caps *caps, const struct etmx_image *image,
			       bool activates)
{
	u32 linux_levels = VICTLR_EXCLUDE_EL(0) | VICTLR_EXCLUDE_EL(caps->kernel_el);
	u32 traced_levels = FIELD_GET(VICTLR_EXLEVEL, ~image->reg[TRCVICTLR]) &
			    FIELD_GET(IDR3_EXLEVEL, caps->idr[3]);
	struct reach reach = find_reach(caps, image);
	const char *range = why_no_range(&reach, traced_levels);
	const char *stopped = why_stopped(&reach, activates);
	struct etmx_image active = *image;
	struct strings reasons = {};
	struct etmx_resources used;
	struct etmx_problem problem;

	if (activates && etmx_activate_image(caps, &active, &used, &problem))
		list_append(&reasons, format("the driver will refuse it: %s", problem.text));
	if (!(traced_levels & ~FIELD_GET(VICTLR_EXLEVEL, VICTLR_EXLEVEL_S)) &&
	    (image->reg[TRCVICTLR] & linux_levels) == linux_levels)
		list_append(&reasons, "both user and kernel code are excluded");
	else if (range)
		list_append(&reasons, range);
	if (stopped)
		list_append(&reasons, stopped);
	if (!can_happen(&reach, image->reg[TRCVICTLR]))
		list_append(&reasons, "the event that enables it (event_vinst) can never be true");
	return reasons;
}

bool etm4_can_trace_kernel(const struct etmx_caps *caps, const struct etmx_image *image)
{
	u32 kernel = VICTLR_EXCLUDE_EL(caps->kernel_el);
	struct reach reach = find_reach(caps, image);

	return !(image->reg[TRCVICTLR] & kernel) &&
	       !why_no_range(&reach, FIELD_GET(VICTLR_EXLEVEL, kernel));
}
