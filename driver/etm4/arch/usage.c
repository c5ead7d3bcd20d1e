// SPDX-License-Identifier: GPL-2.0
/* Which resources an image uses. The others need no programming. */
#include "image.h"

static const struct {
	enum etmx_reg reg;
	u32 mask;
	const char *field;
	enum etmx_resource resource;
} links[] = {
	{ TRCEVENTCTL0R, EVENT_MASK, "EVENT0", ETMX_SELECTOR },
	{ TRCEVENTCTL0R, EVENT_MASK << 8, "EVENT1", ETMX_SELECTOR },
	{ TRCEVENTCTL0R, EVENT_MASK << 16, "EVENT2", ETMX_SELECTOR },
	{ TRCEVENTCTL0R, EVENT_MASK << 24, "EVENT3", ETMX_SELECTOR },
	{ TRCTSCTLR, EVENT_MASK, "EVENT", ETMX_SELECTOR },
	{ TRCBBCTLR, BBCTLR_RANGE, "RANGE", ETMX_RANGE },
	{ TRCQCTLR, BBCTLR_RANGE, "RANGE", ETMX_RANGE },
	{ TRCVICTLR, EVENT_MASK, "EVENT", ETMX_SELECTOR },
	{ TRCVIIECTLR, VIIECTLR_INCLUDE, "INCLUDE", ETMX_RANGE },
	{ TRCVIIECTLR, VIIECTLR_EXCLUDE, "EXCLUDE", ETMX_RANGE },
	{ TRCVISSCTLR, VISSCTLR_START, "START", ETMX_ADDRESS },
	{ TRCVISSCTLR, VISSCTLR_STOP, "STOP", ETMX_ADDRESS },
	{ TRCVIPCSSCTLR, VISSCTLR_START, "START", ETMX_PE_COMPARATOR },
	{ TRCVIPCSSCTLR, VISSCTLR_STOP, "STOP", ETMX_PE_COMPARATOR },
	{ TRCSEQEVR, SEQEVR_FORWARD, "F", ETMX_SELECTOR },
	{ TRCSEQEVR, SEQEVR_BACK, "B", ETMX_SELECTOR },
	{ TRCSEQRSTEVR, EVENT_MASK, "RST", ETMX_SELECTOR },
	{ TRCCNTCTLR, CNTCTLR_CNTEVENT, "CNTEVENT", ETMX_SELECTOR },
	{ TRCCNTCTLR, CNTCTLR_RLDEVENT, "RLDEVENT", ETMX_SELECTOR },
	{ TRCSSCCR, SSCCR_SAC, "SAC", ETMX_ADDRESS },
	{ TRCSSCCR, SSCCR_ARC, "ARC", ETMX_RANGE },
	{ TRCSSPCICR, GENMASK(7, 0), "PC", ETMX_PE_COMPARATOR },
};

static const enum etmx_resource groups[] = {
	[GROUP_INPUTS] = ETMX_INPUT,
	[GROUP_PE_COMPARATORS] = ETMX_PE_COMPARATOR,
	[GROUP_SINGLE_SHOTS] = ETMX_SINGLE_SHOT,
	[GROUP_ADDRESSES] = ETMX_ADDRESS,
	[GROUP_RANGES] = ETMX_RANGE,
	[GROUP_CONTEXT_IDS] = ETMX_CONTEXT_ID,
	[GROUP_VMIDS] = ETMX_VMID,
};

/* Selectors 0 and 1 are constants, not registers. */
static u32 selectors_of(u8 event)
{
	if (event & EVENT_PAIR)
		return (3U << 2 * (event & 0xf)) & ~3U;
	return BIT(event & EVENT_NUMBER) & ~3U;
}

/* Fills @references, which has room for ETMX_MAX_REFERENCES, and returns how many. */
unsigned int etm4_references(enum etmx_reg reg, u64 value, struct etm4_reference *references)
{
	enum etmx_reg first = etmx_bank_of(reg)->first;
	u32 group = FIELD_GET(RSCTLR_GROUP, value), select = FIELD_GET(RSCTLR_SELECT, value);
	u32 context = BIT(FIELD_GET(ACATR_CONTEXT, value));
	struct etm4_reference *next = references;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(links); i++) {
		u32 field = etmx_get(links[i].mask, value);

		if (links[i].reg != first)
			continue;
		*next = (struct etm4_reference){
			.field = links[i].field,
			.resource = links[i].resource,
			.instances = field,
		};
		if (links[i].resource == ETMX_SELECTOR) {
			next->event = field;
			next->instances = selectors_of(field);
		}
		next++;
	}

	if (first == TRCRSCTLR && group == GROUP_COUNTERS_STATES) {
		*next++ = (struct etm4_reference){
			.field = "SELECT",
			.resource = ETMX_COUNTER,
			.instances = select & 0xf,
		};
		*next++ = (struct etm4_reference){
			.field = "SELECT",
			.resource = ETMX_STATE,
			.instances = select >> 4,
		};
	} else if (first == TRCRSCTLR && group < ARRAY_SIZE(groups)) {
		*next++ = (struct etm4_reference){
			.field = "SELECT",
			.resource = groups[group],
			.instances = select,
		};
	} else if (first == TRCCNTCTLR && (value & CNTCTLR_CHAIN)) {
		*next++ = (struct etm4_reference){
			.field = "CNTCHAIN",
			.resource = ETMX_COUNTER,
			.instances = BIT(reg - first) >> 1,
		};
	} else if (first == TRCACATR) {
		if (value & ACATR_CID)
			*next++ = (struct etm4_reference){
				.field = "CONTEXT",
				.resource = ETMX_CONTEXT_ID,
				.instances = context,
			};
		if (value & ACATR_VMID)
			*next++ = (struct etm4_reference){
				.field = "CONTEXT",
				.resource = ETMX_VMID,
				.instances = context,
			};
	}
	return next - references;
}

/* Which of @count registers from @first are not zero. */
static u32 programmed(const struct etmx_image *image, enum etmx_reg first, unsigned int count)
{
	u32 instances = 0;

	while (count--)
		instances = instances << 1 | (image->reg[first + count] ? 1 : 0);
	return instances;
}

static void find_roots(const struct etmx_image *image, u32 *used)
{
	u32 config = image->reg[TRCCONFIGR];

	memset(used, 0xff, ETMX_FIRST_OPTIONAL * sizeof(*used));
	used[ETMX_TIMESTAMPS] = !!(config & CONFIGR_TS);
	used[ETMX_CYCLE_COUNTS] = !!(config & CONFIGR_CCI);
	used[ETMX_BROADCAST_FILTER] = !!(config & CONFIGR_BB);
	used[ETMX_Q_FILTER] = !!(config & CONFIGR_QE);
	used[ETMX_START_STOP] = image->reg[TRCVISSCTLR] || image->reg[TRCVIPCSSCTLR];

	/* These are of use even when nothing selects them, because their state can be read. */
	used[ETMX_COUNTER] = programmed(image, TRCCNTCTLR, ETMX_MAX_COUNTERS);
	used[ETMX_TRANSITION] = programmed(image, TRCSEQEVR, ETMX_TRANSITIONS + 1);
	used[ETMX_SINGLE_SHOT] = programmed(image, TRCSSCCR, ETMX_MAX_SINGLE_SHOTS) |
				 programmed(image, TRCSSPCICR, ETMX_MAX_SINGLE_SHOTS);
}

static u32 mask_registers(u32 comparators)
{
	return (comparators & 0x0f ? BIT(0) : 0) | (comparators & 0xf0 ? BIT(1) : 0);
}

static void add_implied(u32 *used)
{
	unsigned int n;

	for (n = 0; n < ETMX_MAX_ADDRESSES / 2; n++)
		if (used[ETMX_RANGE] & BIT(n))
			used[ETMX_ADDRESS] |= 3U << 2 * n;
	if (used[ETMX_STATE] || used[ETMX_TRANSITION])
		used[ETMX_TRANSITION] = GENMASK(ETMX_TRANSITIONS - 1, 0);
	used[ETMX_INPUT_SELECT] = !!used[ETMX_INPUT];
	used[ETMX_INPUT_EVENT] = used[ETMX_INPUT];
	used[ETMX_SINGLE_SHOT_PE] = used[ETMX_SINGLE_SHOT];
	used[ETMX_CONTEXT_ID_MASK] = mask_registers(used[ETMX_CONTEXT_ID]);
	used[ETMX_VMID_MASK] = mask_registers(used[ETMX_VMID]);
}

void etm4_find_used(const struct etmx_caps *caps, const struct etmx_image *image,
		    struct etmx_resources *used)
{
	struct etm4_reference references[ETMX_MAX_REFERENCES];
	struct etmx_resources before;
	enum etmx_reg reg;
	unsigned int i;

	find_roots(image, used->of);
	do {
		before = *used;
		etmx_for_each_reg(reg, &before) {
			if (!image->reg[reg])
				continue;
			for (i = etm4_references(reg, image->reg[reg], references); i--;)
				used->of[references[i].resource] |= references[i].instances;
		}
		add_implied(used->of);
		for (i = 0; i < ETMX_NR_RESOURCES; i++)
			used->of[i] &= caps->has.of[i];
	} while (memcmp(&before, used, sizeof(before)) != 0);
}
