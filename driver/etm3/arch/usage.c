// SPDX-License-Identifier: GPL-2.0
/* Which resources an image of a PTM or an ETMv3 uses. The others need no programming. */
#include "image.h"

static const struct {
	enum etm3_signal first;
	u8 count;
	enum etmx_resource resource;
} kinds[] = {
	{ ETM3_AT_ADDRESS, ETMX_MAX_ADDRESSES, ETMX_ADDRESS },
	{ ETM3_IN_RANGE, ETMX_MAX_ADDRESSES / 2, ETMX_RANGE },
	{ ETM3_AT_ZERO, ETMX_MAX_COUNTERS, ETMX_COUNTER },
	{ ETM3_IN_STATE, ETM3_STATES, ETMX_STATE },
	{ ETM3_IN_CONTEXT, ETM3_MAX_CONTEXTS, ETMX_CONTEXT_ID },
	{ ETM3_IN_VMID, 1, ETMX_VMID },
	{ ETM3_STARTED, 1, ETMX_START_STOP },
	{ ETM3_SELECTED_INPUT, ETMX_MAX_INPUTS, ETMX_INPUT },
	{ ETM3_NON_SECURE, ETM3_ALWAYS - ETM3_NON_SECURE + 1, ETMX_CORE },
};

bool etm3_is_event(enum etmx_reg reg)
{
	return etmx_bank_of(reg)->fields == ETM3_EVENT;
}

/* Whether it is one of the signals from outside the unit, which need no programming. */
static bool is_wired(const struct etmx_caps *caps, unsigned int signal)
{
	return signal - ETM3_PIN < FIELD_GET(ETMCCR_INPUTS, caps->idr[ETMCCR]) ||
	       signal - ETM3_INSTRUMENTATION < FIELD_GET(ETMCCER_INSTRUMENTS, caps->idr[ETMCCER]) ||
	       signal - ETM3_WATCHPOINT < FIELD_GET(ETMCCER_WATCHPOINTS, caps->idr[ETMCCER]);
}

struct etm3_source etm3_source_of(const struct etmx_caps *caps, u8 signal)
{
	unsigned int i, n;

	if (is_wired(caps, signal))
		return (struct etm3_source){ .resource = ETMX_CORE };

	for (i = 0; i < ARRAY_SIZE(kinds); i++) {
		n = signal - kinds[i].first;
		if (n < kinds[i].count)
			return (struct etm3_source){
				.resource = kinds[i].resource,
				.instance = kinds[i].resource == ETMX_CORE ? 0 : n,
			};
	}
	return (struct etm3_source){ .resource = ETMX_NR_RESOURCES };
}

unsigned int etm3_signals_of(u32 event, u8 *signals)
{
	signals[0] = FIELD_GET(ETM3_EVENT_A, event);
	signals[1] = FIELD_GET(ETM3_EVENT_B, event);
	return FIELD_GET(ETM3_EVENT_FUNCTION, event) <= ETM3_NOT_A ? 1 : 2;
}

static void find_roots(const u64 *reg, u32 *used)
{
	enum etmx_reg transition;
	unsigned int n;

	memset(used, 0xff, ETMX_FIRST_OPTIONAL * sizeof(*used));
	used[ETMX_TIMESTAMPS] = !!(reg[ETMCR] & ETMCR_TIMESTAMPS);
	used[ETMX_START_STOP] = !!(reg[ETMTECR1] & ETMTECR1_START_STOP);
	used[ETMX_STATUS] = reg[ETMTRIGGER] != ETM3_NEVER;
	used[ETMX_RANGE] = FIELD_GET(ETMTECR1_RANGES, reg[ETMTECR1]);
	used[ETMX_ADDRESS] = reg[ETMTECR2];

	/* These are of use even when nothing selects them, because their state can be read. */
	for (n = 0; n < ETMX_MAX_COUNTERS; n++)
		if (reg[ETMCNTENR + n] != ETM3_NEVER)
			used[ETMX_COUNTER] |= BIT(n);
	for (transition = ETMSQ12EVR; transition <= ETMSQ13EVR; transition++)
		used[ETMX_TRANSITION] |= reg[transition] != ETM3_NEVER;
}

static void add_selected(const struct etmx_caps *caps, enum etmx_reg reg, u32 value, u32 *used)
{
	enum etmx_reg first = etmx_bank_of(reg)->first;
	u8 signals[2];
	unsigned int i = etm3_is_event(reg) ? etm3_signals_of(value, signals) : 0;

	while (i--) {
		struct etm3_source source = etm3_source_of(caps, signals[i]);

		if (source.resource != ETMX_NR_RESOURCES)
			used[source.resource] |= BIT(source.instance);
	}
	if (first == ETMTSSCR)
		used[ETMX_ADDRESS] |= FIELD_GET(ETMTSSCR_START, value) |
				      FIELD_GET(ETMTSSCR_STOP, value);
	if (first == ETMACTR) {
		used[ETMX_CONTEXT_ID] |= BIT(FIELD_GET(ETMACTR_CONTEXT, value)) >> 1;
		used[ETMX_VMID] |= !!(value & ETMACTR_VMID);
	}
}

static void add_implied(u32 *used)
{
	unsigned int n;

	for (n = 0; n < ETMX_MAX_ADDRESSES / 2; n++)
		if (used[ETMX_RANGE] & BIT(n))
			used[ETMX_ADDRESS] |= 3U << 2 * n;
	used[ETMX_TRANSITION] |= !!used[ETMX_STATE];
	used[ETMX_STATUS] |= used[ETMX_START_STOP];
	used[ETMX_INPUT_SELECT] = !!used[ETMX_INPUT];
	used[ETMX_CONTEXT_ID_MASK] = !!used[ETMX_CONTEXT_ID];
}

void etm3_find_used(const struct etmx_caps *caps, const struct etmx_image *image,
		    struct etmx_resources *used)
{
	struct etmx_resources before = *used;
	enum etmx_reg reg;
	unsigned int i;

	find_roots(image->reg, used->of);
	for (;;) {
		add_implied(used->of);
		for (i = 0; i < ETMX_NR_RESOURCES; i++)
			used->of[i] &= caps->has.of[i];
		if (!memcmp(&before, used, sizeof(before)))
			return;
		before = *used;
		etmx_for_each_reg(reg, &before)
			add_selected(caps, reg, image->reg[reg], used->of);
	}
}
