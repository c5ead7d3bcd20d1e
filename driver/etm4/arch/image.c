// SPDX-License-Identifier: GPL-2.0
/* From an image as people write it to one that hardware accepts. */
#include "image.h"

#define DEFAULT_SYNC_PERIOD 12

void etm4_default_image(const struct etmx_caps *caps, struct etmx_image *image)
{
	u32 foreign = VICTLR_EXLEVEL_S | (caps->kernel_el == 2 ? 0 : VICTLR_EXCLUDE_EL(2));

	image->reg[TRCSYNCPR] = DEFAULT_SYNC_PERIOD;
	image->reg[TRCVICTLR] = EVENT_ALWAYS | VICTLR_SSSTATUS |
				(foreign & etmx_reg_fields(caps, TRCVICTLR));
}

static void clear_masked_bytes(struct etmx_image *image, enum etmx_reg values, enum etmx_reg masks)
{
	u64 ignored = image->reg[masks + 1] << 32 | image->reg[masks];

	for (; ignored; ignored &= ignored - 1) {
		unsigned int bit = __ffs64(ignored);

		image->reg[values + bit / 8] &= ~(0xffULL << 8 * (bit % 8));
	}
}

static void swap_bits(u64 *value, unsigned int a, unsigned int b)
{
	if (((*value >> a) ^ (*value >> b)) & 1)
		*value ^= BIT(a) | BIT(b);
}

static void swap_comparators(struct etmx_image *image, unsigned int a, unsigned int b)
{
	u64 *reg = image->reg;
	unsigned int n;

	swap(reg[TRCACVR + a], reg[TRCACVR + b]);
	swap(reg[TRCACATR + a], reg[TRCACATR + b]);
	swap_bits(&reg[TRCVISSCTLR], a, b);
	swap_bits(&reg[TRCVISSCTLR], a + 16, b + 16);
	for (n = 0; n < ETMX_MAX_SINGLE_SHOTS; n++)
		swap_bits(&reg[TRCSSCCR + n], a, b);
	for (n = 0; n < ETMX_MAX_SELECTORS; n++)
		if (FIELD_GET(RSCTLR_GROUP, reg[TRCRSCTLR + n]) == GROUP_ADDRESSES)
			swap_bits(&reg[TRCRSCTLR + n], a, b);
}

static bool is_start(const struct etmx_image *image, unsigned int n)
{
	return image->reg[TRCVISSCTLR] & BIT(n);
}

static int check_start_stop(const struct etmx_image *image, u16 points,
			    struct etmx_problem *problem)
{
	unsigned int a, b;

	for (a = 0; points >> a; a++)
		for (b = a + 1; (points & BIT(a)) && points >> b; b++)
			if ((points & BIT(b)) && is_start(image, a) != is_start(image, b) &&
			    image->reg[TRCACVR + a] == image->reg[TRCACVR + b])
				return etmx_refuse(
					problem,
					"TRCVISSCTLR.START and .STOP share an address, in comparators %u and %u",
					a, b);
	return 0;
}

/* Hardware wants start and stop comparators numbered in the order of their addresses. */
static int sort_start_stop(struct etmx_image *image, u16 points, u32 ranges,
			   struct etmx_problem *problem)
{
	unsigned int a, b;

	for (a = 0; points >> a; a++) {
		for (b = a + 1; (points & BIT(a)) && points >> b; b++) {
			if (!(points & BIT(b)) ||
			    image->reg[TRCACVR + a] <= image->reg[TRCACVR + b])
				continue;
			if (ranges & (BIT(a / 2) | BIT(b / 2)))
				return etmx_refuse(
					problem,
					"TRCVISSCTLR needs comparators %u and %u in order of address, and one cannot move because it is half of a range",
					a, b);
			swap_comparators(image, a, b);
		}
	}
	return 0;
}

int etm4_activate_image(const struct etmx_caps *caps, struct etmx_image *image,
			struct etmx_resources *used, struct etmx_problem *problem)
{
	u16 points = etm4_start_stop_points(image);
	u64 *reg = image->reg;

	/* Stopped, with nothing to start it, is never what anyone meant. */
	if (!((reg[TRCVISSCTLR] | reg[TRCVIPCSSCTLR]) & VISSCTLR_START))
		reg[TRCVICTLR] |= VICTLR_SSSTATUS;
	if (!reg[TRCCCCTLR])
		reg[TRCCCCTLR] = max_t(u32, ETMX_DEFAULT_THRESHOLD,
				       FIELD_GET(IDR3_CCITMIN, caps->idr[3]));
	clear_masked_bytes(image, TRCCIDCVR, TRCCIDCCTLR);
	clear_masked_bytes(image, TRCVMIDCVR, TRCVMIDCCTLR);

	etmx_find_used(caps, image, used);
	if (etm4_check_image(caps, image, used, problem) ||
	    check_start_stop(image, points, problem))
		return -EINVAL;
	return sort_start_stop(image, points, used->of[ETMX_RANGE], problem);
}

/* Asks for a timestamp every @reload + 1 cycles, if a counter and a selector are spare. */
bool etm4_add_timestamp_counter(const struct etmx_caps *caps, struct etmx_image *image, u16 reload)
{
	unsigned int counter, selector;
	struct etmx_resources used;
	u32 counters, selectors;

	etmx_find_used(caps, image, &used);
	counters = caps->has.of[ETMX_COUNTER] & ~used.of[ETMX_COUNTER];
	selectors = caps->has.of[ETMX_SELECTOR] & ~used.of[ETMX_SELECTOR];
	if (!counters || !selectors)
		return false;

	counter = __ffs64(counters);
	selector = __ffs64(selectors);
	image->reg[TRCCNTVR + counter] = reload;
	image->reg[TRCCNTRLDVR + counter] = reload;
	image->reg[TRCCNTCTLR + counter] = CNTCTLR_RLDSELF | EVENT_ALWAYS;
	image->reg[TRCRSCTLR + selector] = FIELD_PREP(RSCTLR_GROUP, GROUP_COUNTERS_STATES) |
					   FIELD_PREP(RSCTLR_COUNTERS, BIT(counter));
	image->reg[TRCTSCTLR] = selector;
	return true;
}
