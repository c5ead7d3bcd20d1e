// SPDX-License-Identifier: GPL-2.0
/* What a PTM or an ETMv3 forbids, and from an image as people write it to one that it accepts. */
#include "image.h"

#define DEFAULT_SYNC_PERIOD 1024

void etm3_default_image(const struct etmx_caps *caps, struct etmx_image *image)
{
	enum etmx_reg reg;

	/* An event of 0 would select the first comparator. */
	etmx_for_each_reg(reg, &caps->has)
		if (etm3_is_event(reg))
			image->reg[reg] = ETM3_NEVER;
	image->reg[ETMTEEVR] = ETM3_ALWAYS;
	image->reg[ETMTECR1] = ETMTECR1_EXCLUDE;
	image->reg[ETMSYNCFR] = DEFAULT_SYNC_PERIOD;
}

static int check_selected(const struct etmx_caps *caps, enum etmx_reg reg,
			  struct etm3_source source, struct etmx_problem *problem)
{
	if (caps->has.of[source.resource] & BIT(source.instance))
		return 0;
	return etmx_refuse_reg(problem, reg, " selects %s %u, but this unit has %u",
			       etmx_resource_name(source.resource), source.instance + 1,
			       etmx_count(caps, source.resource));
}

static int check_event(const struct etmx_caps *caps, enum etmx_reg reg, u32 event,
		       struct etmx_problem *problem)
{
	u8 signals[2];
	unsigned int count = etm3_signals_of(event, signals), i;

	for (i = 0; i < count; i++) {
		struct etm3_source source = etm3_source_of(caps, signals[i]);

		if (source.resource == ETMX_NR_RESOURCES)
			return etmx_refuse_reg(
				problem, reg,
				" selects resource 0x%x, which this unit lacks; always is 0x6f, and never 0x406f",
				signals[i]);
		if (check_selected(caps, reg, source, problem))
			return -EINVAL;
	}
	return 0;
}

static int check_type(const struct etmx_caps *caps, enum etmx_reg reg, u32 type,
		      struct etmx_problem *problem)
{
	struct etm3_source context = {
		.resource = ETMX_CONTEXT_ID,
		.instance = FIELD_GET(ETMACTR_CONTEXT, type) - 1,
	};

	if (!etm3_compares_modes(caps) && (type & ETMACTR_SECURITY) == ETMACTR_SECURITY)
		return etmx_refuse_reg(problem, reg, " bits 11:10 are reserved: use 0, 1 or 2");
	return type & ETMACTR_CONTEXT ? check_selected(caps, reg, context, problem) : 0;
}

int etm3_check_value(const struct etmx_caps *caps, enum etmx_reg reg, u64 value,
		     struct etmx_problem *problem)
{
	if (etm3_is_event(reg))
		return check_event(caps, reg, value, problem);
	if (etmx_bank_of(reg)->first == ETMACTR)
		return check_type(caps, reg, value, problem);
	if (reg == ETMCR && (value & ETMCR_BROADCAST) && (value & ETMCR_RETURN_STACK))
		return etmx_refuse_reg(
			problem, reg,
			" cannot have both branch broadcast and the return stack; choose one");
	if (reg == ETMSQR && value >= ETM3_STATES)
		return etmx_refuse_reg(problem, reg, " is reserved: use 0, 1 or 2");
	if (reg == ETMTSSCR && (FIELD_GET(ETMTSSCR_STOP, value) & value))
		return etmx_refuse_reg(problem, reg, " both starts and stops at one comparator");
	return 0;
}

int etm3_activate_image(const struct etmx_caps *caps, struct etmx_image *image,
			struct etmx_resources *used, struct etmx_problem *problem)
{
	enum etmx_reg reg;
	unsigned int n;

	/* Neither including nothing, nor being stopped with nothing to start it, is ever meant. */
	if (!etm3_lists_addresses(image))
		image->reg[ETMTECR1] |= ETMTECR1_EXCLUDE;
	if ((image->reg[ETMTECR1] & ETMTECR1_START_STOP) &&
	    !(image->reg[ETMTSSCR] & ETMTSSCR_START))
		image->reg[ETMSR] |= ETMSR_STARTED;

	etmx_find_used(caps, image, used);
	etmx_for_each_reg(reg, used)
		if (etmx_check_value(caps, reg, image->reg[reg], problem))
			return -EINVAL;
	for (n = 0; n < etmx_count(caps, ETMX_RANGE); n++)
		if ((used->of[ETMX_RANGE] & BIT(n)) &&
		    etmx_check_range(image, ETMACVR, ETMACTR, 2 * n, problem))
			return -EINVAL;
	return 0;
}
