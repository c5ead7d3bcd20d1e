/* SPDX-License-Identifier: GPL-2.0 */
/* The rules for images of ETMv4 and ETE. */
#ifndef ETM4_ARCH_IMAGE_H
#define ETM4_ARCH_IMAGE_H

#include "../../arch/image.h"
#include "regs.h"

/* Stands in for a cycle threshold of 0, which is not a legal one. */
#define ETMX_DEFAULT_THRESHOLD 256

/* A field's mention of some resources. */
struct etm4_reference {
	const char *field;
	enum etmx_resource resource;
	u32 instances;
	/* The whole event byte, for references to selectors. */
	u8 event;
};

#define ETMX_MAX_REFERENCES 4

/* usage.c */
unsigned int etm4_references(enum etmx_reg reg, u64 value, struct etm4_reference *references);
void etm4_find_used(const struct etmx_caps *caps, const struct etmx_image *image,
		    struct etmx_resources *used);

/* check.c: each returns 0, or -EINVAL and a problem. */
int etm4_check_value(const struct etmx_caps *caps, enum etmx_reg reg, u64 value,
		     struct etmx_problem *problem);
int etm4_check_image(const struct etmx_caps *caps, const struct etmx_image *image,
		     const struct etmx_resources *used, struct etmx_problem *problem);

/* image.c */
void etm4_default_image(const struct etmx_caps *caps, struct etmx_image *image);
int etm4_activate_image(const struct etmx_caps *caps, struct etmx_image *image,
			struct etmx_resources *used, struct etmx_problem *problem);
bool etm4_add_timestamp_counter(const struct etmx_caps *caps, struct etmx_image *image, u16 reload);

/* pid.c */
bool etm4_compare_pids_in_vmid(const struct etmx_caps *caps, struct etmx_image *image);
void etm4_find_pids_in_vmid(const struct etmx_caps *caps, struct etmx_image *image);

/* The comparators that start or stop trace. */
static inline u16 etm4_start_stop_points(const struct etmx_image *image)
{
	return FIELD_GET(VISSCTLR_START, image->reg[TRCVISSCTLR]) |
	       FIELD_GET(VISSCTLR_STOP, image->reg[TRCVISSCTLR]);
}

#endif
