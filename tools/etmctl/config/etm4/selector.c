// SPDX-License-Identifier: GPL-2.0
/* Hands out resource selectors. */
#include "selector.h"

/* Single selectors are taken from the top, which leaves whole pairs at the bottom. */
u8 when(struct compiler *compiler, u32 condition, const char *by)
{
	unsigned int n;

	if (condition == ALWAYS)
		return EVENT_ALWAYS;
	for (n = 0; n < ETMX_MAX_SELECTORS; n++)
		if (compiler->reg[TRCRSCTLR + n] == condition)
			return n;
	n = budget_take_last(&compiler->budget, ETMX_SELECTOR, by);
	compiler->reg[TRCRSCTLR + n] = condition;
	return n;
}

u8 when_both(struct compiler *compiler, u32 a, u32 b, const char *by)
{
	unsigned int n;

	if (a == ALWAYS || b == ALWAYS)
		return when(compiler, a | b, by);
	n = budget_take_pair(&compiler->budget, ETMX_SELECTOR, by);
	/* To invert the second of a pair, and not the first, is reserved. */
	compiler->reg[TRCRSCTLR + n] = b & RSCTLR_INV ? b : a;
	compiler->reg[TRCRSCTLR + n + 1] = b & RSCTLR_INV ? a : b;
	return EVENT_PAIR | n / 2;
}

/* A comparator may match on speculation; a single-shot fires only for what really ran. */
u32 add_stop_pulse(struct compiler *compiler, bool repeats, const char *by)
{
	unsigned int n = budget_take(&compiler->budget, ETMX_SINGLE_SHOT, by);

	compiler->reg[TRCSSCCR + n] = FIELD_GET(VISSCTLR_STOP, compiler->reg[TRCVISSCTLR]) |
				      (repeats ? SSCCR_RST : 0);
	return any_of(GROUP_SINGLE_SHOTS, BIT(n));
}
