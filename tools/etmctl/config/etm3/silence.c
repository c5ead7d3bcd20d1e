// SPDX-License-Identifier: GPL-2.0
/* Finds the images of a PTM or an ETMv3 that can never trace. It errs towards keeping quiet. */
#include "etm3.h"

/* Whether each resource can ever be high. */
struct reach {
	bool can[ETM3_EVENT_A + 1];
};

static bool can_happen(const struct reach *reach, u32 event)
{
	u8 a = FIELD_GET(ETM3_EVENT_A, event), b = FIELD_GET(ETM3_EVENT_B, event);
	const bool answers[] = {
		[ETM3_A] = reach->can[a],
		[ETM3_NOT_A] = a != ETM3_ALWAYS,
		[ETM3_A_AND_B] = reach->can[a] && reach->can[b],
		[ETM3_NOT_A_AND_B] = a != ETM3_ALWAYS && reach->can[b],
		[ETM3_NOT_A_AND_NOT_B] = a != ETM3_ALWAYS && b != ETM3_ALWAYS,
		[ETM3_A_OR_B] = reach->can[a] || reach->can[b],
		[ETM3_NOT_A_OR_B] = a != ETM3_ALWAYS || reach->can[b],
		[ETM3_NOT_A_OR_NOT_B] = a != ETM3_ALWAYS || b != ETM3_ALWAYS,
	};

	return answers[FIELD_GET(ETM3_EVENT_FUNCTION, event)];
}

static void extend_reach(struct reach *reach, const u64 *reg)
{
	/* In the order of their registers. */
	static const u8 from[] = { 0, 1, 1, 2, 2, 0 }, to[] = { 1, 0, 2, 0, 1, 2 };
	bool *states = &reach->can[ETM3_IN_STATE];

	for (unsigned int n = 0; n < ETMX_MAX_COUNTERS; n++)
		reach->can[ETM3_AT_ZERO + n] |=
			!reg[ETMCNTVR + n] || can_happen(reach, reg[ETMCNTENR + n]) ||
			(!reg[ETMCNTRLDVR + n] && can_happen(reach, reg[ETMCNTRLDEVR + n]));
	for (size_t i = 0; i < ARRAY_SIZE(from); i++)
		states[to[i]] |= states[from[i]] && can_happen(reach, reg[ETMSQ12EVR + i]);
}

static struct reach find_reach(const struct etmx_caps *caps, const struct etmx_image *image)
{
	const u64 *reg = image->reg;
	struct reach reach, before;

	for (size_t signal = 0; signal < ARRAY_SIZE(reach.can); signal++)
		reach.can[signal] = signal < ETM3_AT_ZERO || signal >= ETM3_IN_CONTEXT ||
				    signal == ETM3_IN_STATE + reg[ETMSQR];
	reach.can[ETM3_STARTED] = reg[ETMSR] & ETMSR_STARTED;
	for (unsigned int n = 0; n < ETMX_MAX_ADDRESSES; n++) {
		bool matches = reg[ETMACVR + n] && etm3_levels_matched(caps, image, n, n);

		reach.can[ETM3_AT_ADDRESS + n] = matches;
		reach.can[ETM3_STARTED] |= matches && (reg[ETMTSSCR] & BIT(n));
		if (n % 2)
			reach.can[ETM3_IN_RANGE + n / 2] = etm3_levels_matched(caps, image, n - 1,
									       n);
	}
	do {
		before = reach;
		extend_reach(&reach, reg);
	} while (memcmp(&before, &reach, sizeof(reach)) != 0);
	return reach;
}

struct strings etm3_why_silent(const struct etmx_caps *caps, const struct etmx_image *image,
			       bool activates)
{
	struct etmx_image active = *image;
	struct strings reasons = {};
	struct etmx_resources used;
	struct etmx_problem problem;
	struct reach reach;
	bool excludes;

	if (activates && etmx_activate_image(caps, &active, &used, &problem))
		list_append(&reasons, format("the driver will refuse it: %s", problem.text));
	excludes = active.reg[ETMTECR1] & ETMTECR1_EXCLUDE;
	reach = find_reach(caps, &active);

	if (!excludes && !etm3_lists_addresses(&active))
		list_append(&reasons,
			    "it includes only its ranges (mode bit 0 is 0), and has none");
	else if (!etm3_levels_traced(caps, &active))
		list_append(&reasons, excludes ? "every address is excluded" :
						 "no code can match its included ranges");
	if ((active.reg[ETMTECR1] & ETMTECR1_START_STOP) && !reach.can[ETM3_STARTED])
		list_append(&reasons, "it begins stopped, and no code can match a start point");
	if (!can_happen(&reach, active.reg[ETMTEEVR]))
		list_append(&reasons, "the event that enables it (enable_event) can never be true");
	return reasons;
}
