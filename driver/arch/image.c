// SPDX-License-Identifier: GPL-2.0
/* The rules for images that every family has, and the way to a family's own. */
#include "image.h"

void etmx_default_image(const struct etmx_caps *caps, struct etmx_image *image)
{
	memset(image, 0, sizeof(*image));
	etmx_family_of(caps)->default_image(caps, image);
}

void etmx_find_used(const struct etmx_caps *caps, const struct etmx_image *image,
		    struct etmx_resources *used)
{
	*used = (struct etmx_resources){ .family = caps->has.family };
	etmx_family_of(caps)->find_used(caps, image, used);
}

int etmx_refuse(struct etmx_problem *problem, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(problem->text, sizeof(problem->text), format, args);
	va_end(args);
	return -EINVAL;
}

int etmx_check_fields(const struct etmx_caps *caps, enum etmx_reg reg, u64 value,
		      struct etmx_problem *problem)
{
	u64 fields = etmx_reg_fields(caps, reg);

	if (!etmx_includes(&caps->has, reg))
		return etmx_refuse(problem, "this unit has no %s",
				   etmx_resource_name(etmx_bank_of(reg)->resource));
	if (value & ~fields)
		return etmx_refuse_reg(problem, reg,
				       " has no bit %u on this unit; its bits are 0x%llx",
				       (unsigned int)__ffs64(value & ~fields), fields);
	return 0;
}

int etmx_check_value(const struct etmx_caps *caps, enum etmx_reg reg, u64 value,
		     struct etmx_problem *problem)
{
	return etmx_check_fields(caps, reg, value, problem) ?:
		       etmx_family_of(caps)->check_value(caps, reg, value, problem);
}

int etmx_check_range(const struct etmx_image *image, enum etmx_reg addresses, enum etmx_reg types,
		     unsigned int low, struct etmx_problem *problem)
{
	if (image->reg[addresses + low] > image->reg[addresses + low + 1])
		return etmx_refuse_reg(problem, addresses + low,
				       ".ADDRESS is above the end of its range, %s",
				       etmx_reg_name(addresses + low + 1).text);
	if (image->reg[types + low] != image->reg[types + low + 1])
		return etmx_refuse_reg(problem, types + low,
				       " and %s differ, but the halves of a range must be alike",
				       etmx_reg_name(types + low + 1).text);
	return 0;
}

int etmx_activate_image(const struct etmx_caps *caps, struct etmx_image *image,
			struct etmx_resources *used, struct etmx_problem *problem)
{
	return etmx_family_of(caps)->activate(caps, image, used, problem);
}

int etmx_take_comparators(u32 *spare, unsigned int count)
{
	u32 mask = BIT(count) - 1;
	int n;

	for (n = 0; n < ETMX_MAX_ADDRESSES; n += count) {
		if ((*spare >> n & mask) == mask) {
			*spare &= ~(mask << n);
			return n;
		}
	}
	return -1;
}
