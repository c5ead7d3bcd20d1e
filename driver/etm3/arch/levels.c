// SPDX-License-Identifier: GPL-2.0
/*
 * User and kernel code, told apart by comparators. From PFT 1.1 and ETMv3.5 those see the CPU's
 * mode. Before that they go by where the kernel's addresses begin.
 */
#include "image.h"

#define EVEN_COMPARATORS 0x5555

/* Linux may run in either security state, and each has a pair of bits: 10 and 12, or 11 and 13. */
static unsigned int levels_of_type(const struct etmx_caps *caps, u32 type)
{
	static const u8 by_bits[] = { ETM3_BOTH, 0, ETM3_KERNEL, ETM3_USER };
	unsigned int levels = 0, bit;

	if (!etm3_compares_modes(caps))
		return ETM3_BOTH;
	for (bit = 10; bit <= 11; bit++)
		levels |= by_bits[(type >> bit & 1) | (type >> (bit + 1) & 2)];
	return levels;
}

unsigned int etm3_levels_matched(const struct etmx_caps *caps, const struct etmx_image *image,
				 unsigned int low, unsigned int high)
{
	u64 start = image->reg[ETMACVR + low];
	u64 end = low == high ? start + 1 : image->reg[ETMACVR + high];
	unsigned int levels = levels_of_type(caps, image->reg[ETMACTR + low]);

	if (start >= caps->kernel_start)
		levels &= ETM3_KERNEL;
	if (end <= caps->kernel_start)
		levels &= ETM3_USER;
	return start < end ? levels : 0;
}

/* The levels all of whose code is in the range at @low. */
static unsigned int levels_covered(const struct etmx_caps *caps, const struct etmx_image *image,
				   unsigned int low)
{
	const u64 *address = &image->reg[ETMACVR + low];
	u32 type = image->reg[ETMACTR + low];
	unsigned int levels = 0;

	if (type & (ETMACTR_CONTEXT | ETMACTR_VMID))
		return 0;
	if (!address[0] && address[1] >= caps->kernel_start)
		levels |= ETM3_USER;
	if (address[0] <= caps->kernel_start && address[1] == ETM3_LAST_ADDRESS)
		levels |= ETM3_KERNEL;
	return levels & levels_of_type(caps, type);
}

void etm3_forget_levels(const struct etmx_caps *caps, struct etmx_image *image)
{
	unsigned int n;

	for (n = 0; n < ETMX_MAX_ADDRESSES; n += 2) {
		unsigned int covered = levels_covered(caps, image, n);

		if (!(image->reg[ETMTECR1] & BIT(n / 2)) || !covered || covered == ETM3_BOTH ||
		    covered != etm3_levels_matched(caps, image, n, n + 1))
			continue;
		image->reg[ETMTECR1] &= ~BIT(n / 2);
		memset(&image->reg[ETMACVR + n], 0, 2 * sizeof(u64));
		memset(&image->reg[ETMACTR + n], 0, 2 * sizeof(u64));
	}
}

unsigned int etm3_levels_traced(const struct etmx_caps *caps, const struct etmx_image *image)
{
	unsigned int matched = 0, covered = 0, n;

	for (n = 0; n < ETMX_MAX_ADDRESSES; n++) {
		if (image->reg[ETMTECR2] & BIT(n))
			matched |= etm3_levels_matched(caps, image, n, n);
		if (n % 2 || !(image->reg[ETMTECR1] & BIT(n / 2)))
			continue;
		matched |= etm3_levels_matched(caps, image, n, n + 1);
		covered |= levels_covered(caps, image, n);
	}
	if ((image->reg[ETMTECR1] & ETMTECR1_EXCLUDE) || !etm3_lists_addresses(image))
		return ETM3_BOTH & ~covered;
	return matched;
}

bool etm3_narrow(const struct etmx_caps *caps, struct etmx_image *image, unsigned int low,
		 unsigned int high, unsigned int level)
{
	u64 *address = &image->reg[ETMACVR], *type = &image->reg[ETMACTR];

	if (!(etm3_levels_matched(caps, image, low, high) & level))
		return false;

	if (etm3_compares_modes(caps)) {
		type[low] &= ~ETMACTR_MODES;
		type[low] |= level == ETM3_USER ? ETMACTR_USER : ETMACTR_KERNEL;
		type[high] = type[low];
	} else if (level == ETM3_USER) {
		address[high] = min_t(u64, address[high], caps->kernel_start);
	} else {
		address[low] = max_t(u64, address[low], caps->kernel_start);
	}
	return true;
}

void etm3_cover_levels(const struct etmx_caps *caps, struct etmx_image *image, unsigned int low,
		       unsigned int levels)
{
	image->reg[ETMACVR + low] = 0;
	image->reg[ETMACVR + low + 1] = ETM3_LAST_ADDRESS;
	image->reg[ETMACTR + low] = etm3_instruction_type(caps);
	image->reg[ETMACTR + low + 1] = etm3_instruction_type(caps);
	if (levels != ETM3_BOTH)
		etm3_narrow(caps, image, low, low + 1, levels);
}

static void narrow_includes(const struct etmx_caps *caps, struct etmx_image *image,
			    unsigned int level)
{
	u64 *reg = image->reg;
	unsigned int n;

	for (n = 0; n < ETMX_MAX_ADDRESSES; n++) {
		if ((reg[ETMTECR2] & BIT(n)) && !etm3_narrow(caps, image, n, n, level))
			reg[ETMTECR2] &= ~BIT(n);
		if (n % 2 && (reg[ETMTECR1] & BIT(n / 2)) &&
		    !etm3_narrow(caps, image, n - 1, n, level))
			reg[ETMTECR1] &= ~BIT(n / 2);
	}
}

int etm3_keep_to_level(const struct etmx_caps *caps, struct etmx_image *image, unsigned int level,
		       u32 spare, struct etmx_problem *problem)
{
	unsigned int traced = etm3_levels_traced(caps, image), low;
	u32 pairs = spare & (spare >> 1) & EVEN_COMPARATORS;
	u64 *control = &image->reg[ETMTECR1];

	if (!(traced & level))
		return etmx_refuse(problem, "the address filters leave out all %s code",
				   level == ETM3_USER ? "user" : "kernel");
	if (traced == level)
		return 0;
	if (etm3_lists_addresses(image) && !(*control & ETMTECR1_EXCLUDE)) {
		narrow_includes(caps, image, level);
		return 0;
	}
	if (!pairs)
		return etmx_refuse(
			problem,
			"leaving out user or kernel code takes a pair of address comparators, and none is free");

	low = __ffs64(pairs);
	if (!etm3_lists_addresses(image))
		*control &= ~ETMTECR1_EXCLUDE;
	etm3_cover_levels(caps, image, low,
			  *control & ETMTECR1_EXCLUDE ? ETM3_BOTH ^ level : level);
	*control |= BIT(low / 2);
	return 0;
}
