/* SPDX-License-Identifier: GPL-2.0 */
/* Register images: what they use, whether they are legal, and making them ready to program. */
#ifndef ETMX_ARCH_IMAGE_H
#define ETMX_ARCH_IMAGE_H

#include "regs.h"

/* Traces everything that Linux itself runs. */
void etmx_default_image(const struct etmx_caps *caps, struct etmx_image *image);
/* Only these resources need programming. */
void etmx_find_used(const struct etmx_caps *caps, const struct etmx_image *image,
		    struct etmx_resources *used);
/* Takes @count aligned neighbours from @spare, and returns the first; or -1. */
int etmx_take_comparators(u32 *spare, unsigned int count);

/* Each of the rest returns 0, or -EINVAL and a problem. */
__printf(2, 3) int etmx_refuse(struct etmx_problem *problem, const char *format, ...);
#define etmx_refuse_reg(problem, reg, format, ...) \
	etmx_refuse(problem, "%s" format, etmx_reg_name(reg).text, ##__VA_ARGS__)

/* Whether the unit has @reg, and each bit of @value in it. */
int etmx_check_fields(const struct etmx_caps *caps, enum etmx_reg reg, u64 value,
		      struct etmx_problem *problem);
/* That, and the other rules that concern one register alone. */
int etmx_check_value(const struct etmx_caps *caps, enum etmx_reg reg, u64 value,
		     struct etmx_problem *problem);
/* The range that begins at comparator @low, given the first of the addresses and of the types. */
int etmx_check_range(const struct etmx_image *image, enum etmx_reg addresses, enum etmx_reg types,
		     unsigned int low, struct etmx_problem *problem);

/**
 * etmx_activate_image() - check an image and make it ready to program
 * @caps:	the unit that it is for
 * @image:	changed in place, so pass a copy
 * @used:	gets the resources that need programming
 * @problem:	gets the reason for a refusal
 *
 * Return: 0 or -EINVAL.
 */
int etmx_activate_image(const struct etmx_caps *caps, struct etmx_image *image,
			struct etmx_resources *used, struct etmx_problem *problem);

#endif
