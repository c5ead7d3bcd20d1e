/* SPDX-License-Identifier: GPL-2.0 */
/* Makes events out of conditions. A condition is the value of a selector register. */
#ifndef CONFIG_ETM4_SELECTOR_H
#define CONFIG_ETM4_SELECTOR_H

#include "etm4.h"

#define ALWAYS 0

static inline u32 any_of(enum etm4_group group, u32 instances)
{
	return FIELD_PREP(RSCTLR_GROUP, group) | instances;
}

static inline u32 in_states(u32 states)
{
	return any_of(GROUP_COUNTERS_STATES, FIELD_PREP(RSCTLR_STATES, states));
}

/* Each takes what it needs from the budget, in the name of @by. */
u8 when(struct compiler *compiler, u32 condition, const char *by);
u8 when_both(struct compiler *compiler, u32 a, u32 b, const char *by);
/* Returns a condition that is true for a moment at a stop point. */
u32 add_stop_pulse(struct compiler *compiler, bool repeats, const char *by);

#endif
