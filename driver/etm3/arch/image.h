/* SPDX-License-Identifier: GPL-2.0 */
/* The rules for images of PTM and ETMv3. */
#ifndef ETM3_ARCH_IMAGE_H
#define ETM3_ARCH_IMAGE_H

#include "../../arch/image.h"
#include "regs.h"

/* What an event's resource is. The unit has it if it has that instance of @resource. */
struct etm3_source {
	/* ETMX_CORE for one that needs no programming, and ETMX_NR_RESOURCES if it is reserved. */
	enum etmx_resource resource;
	unsigned int instance;
};

/* usage.c */
bool etm3_is_event(enum etmx_reg reg);
struct etm3_source etm3_source_of(const struct etmx_caps *caps, u8 signal);
/* Fills @signals with those that @event depends on, and returns how many: 1 or 2. */
unsigned int etm3_signals_of(u32 event, u8 *signals);
void etm3_find_used(const struct etmx_caps *caps, const struct etmx_image *image,
		    struct etmx_resources *used);

/* image.c */
void etm3_default_image(const struct etmx_caps *caps, struct etmx_image *image);
int etm3_check_value(const struct etmx_caps *caps, enum etmx_reg reg, u64 value,
		     struct etmx_problem *problem);
int etm3_activate_image(const struct etmx_caps *caps, struct etmx_image *image,
			struct etmx_resources *used, struct etmx_problem *problem);

/* levels.c: these units have no switch for user or kernel code, so comparators stand in. */
enum etm3_levels { ETM3_USER = BIT(0), ETM3_KERNEL = BIT(1), ETM3_BOTH = ETM3_USER | ETM3_KERNEL };

/* Those whose code comparators @low to @high can match: a range, or one twice. */
unsigned int etm3_levels_matched(const struct etmx_caps *caps, const struct etmx_image *image,
				 unsigned int low, unsigned int high);
/* Those that its address filters let through. */
unsigned int etm3_levels_traced(const struct etmx_caps *caps, const struct etmx_image *image);
/* Frees the filter ranges that only stand for a level. */
void etm3_forget_levels(const struct etmx_caps *caps, struct etmx_image *image);
/* Sets the range at comparator @low to all the code of @levels. */
void etm3_cover_levels(const struct etmx_caps *caps, struct etmx_image *image, unsigned int low,
		       unsigned int levels);
/* Narrows comparators @low to @high to one @level. Returns false if they can then match nothing. */
bool etm3_narrow(const struct etmx_caps *caps, struct etmx_image *image, unsigned int low,
		 unsigned int high, unsigned int level);
/* Makes @image trace only one @level. It may take a pair of comparators from @spare. */
int etm3_keep_to_level(const struct etmx_caps *caps, struct etmx_image *image, unsigned int level,
		       u32 spare, struct etmx_problem *problem);

/* Whether it selects any address to include or exclude. */
static inline bool etm3_lists_addresses(const struct etmx_image *image)
{
	return (image->reg[ETMTECR1] & ETMTECR1_RANGES) || image->reg[ETMTECR2];
}

/* The bits of the `mode` file. */
#define ETM3_MODE_EXCLUDE_RANGES BIT(0)
#define ETM3_MODE_EXCLUDE_KERNEL BIT(30)
#define ETM3_MODE_EXCLUDE_USER	 BIT(31)

/* table.c: its other bits, which stand for fields of ETMCR. */
u32 etm3_mode_of_control(u32 control);
u32 etm3_control_of_mode(u32 mode);

#endif
