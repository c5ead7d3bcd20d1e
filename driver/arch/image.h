/* SPDX-License-Identifier: GPL-2.0 */
/* Register images: what they use, whether they are legal, and making them ready to program. */
#ifndef ETMX_ARCH_IMAGE_H
#define ETMX_ARCH_IMAGE_H

#include "regs.h"

/* Stands in for a cycle threshold of 0, which is not a legal one. */
#define ETMX_DEFAULT_THRESHOLD 256

/* A field's mention of some resources. */
struct etmx_reference {
	const char *field;
	enum etmx_resource resource;
	u32 instances;
	/* The whole event byte, for references to selectors. */
	u8 event;
};

#define ETMX_MAX_REFERENCES 4

/* One sentence. It never holds an address, because anyone may read it. */
struct etmx_problem {
	char text[192];
};

/* usage.c */
unsigned int etmx_references(enum etmx_reg reg, u64 value, struct etmx_reference *references);
void etmx_find_used(const struct etmx_caps *caps, const struct etmx_image *image,
		    struct etmx_resources *used);

/* check.c: each returns 0, or -EINVAL and a problem. */
__printf(2, 3) int etmx_refuse(struct etmx_problem *problem, const char *format, ...);
int etmx_check_fields(const struct etmx_caps *caps, enum etmx_reg reg, u64 value,
		      struct etmx_problem *problem);
int etmx_check_value(const struct etmx_caps *caps, enum etmx_reg reg, u64 value,
		     struct etmx_problem *problem);
int etmx_check_image(const struct etmx_caps *caps, const struct etmx_image *image,
		     const struct etmx_resources *used, struct etmx_problem *problem);

/* image.c */
void etmx_default_image(const struct etmx_caps *caps, struct etmx_image *image);
int etmx_activate_image(const struct etmx_caps *caps, struct etmx_image *image,
			struct etmx_resources *used, struct etmx_problem *problem);
bool etmx_add_timestamp_counter(const struct etmx_caps *caps, struct etmx_image *image, u16 reload);

/* pid.c */
bool etmx_compare_pids_in_vmid(const struct etmx_caps *caps, struct etmx_image *image);
void etmx_find_pids_in_vmid(const struct etmx_caps *caps, struct etmx_image *image);

/* The comparators that start or stop trace. */
static inline u16 etmx_start_stop_points(const struct etmx_image *image)
{
	return FIELD_GET(VISSCTLR_START, image->reg[TRCVISSCTLR]) |
	       FIELD_GET(VISSCTLR_STOP, image->reg[TRCVISSCTLR]);
}

#endif
