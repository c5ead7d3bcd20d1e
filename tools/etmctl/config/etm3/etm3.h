/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the back end for PTM and ETMv3. Those named etm3_ are its operations. */
#ifndef CONFIG_ETM3_ETM3_H
#define CONFIG_ETM3_ETM3_H

#include "config/back-end.h"
#include "etm3/arch/image.h"

/* The longest sync period that is a power of two. */
#define LONGEST_SYNC_PERIOD 2048

/* compile.c */
extern const struct feature etm3_features[NR_OPTIONS];
int etm3_add_feature(const struct etmx_caps *caps, const struct setting *setting, u64 *reg);
int etm3_add_filters(struct compiler *compiler, struct etmx_image *image);
/* Returns the number of a comparator for @address, which has the bits @extra in its type. */
unsigned int comparator_at(struct compiler *compiler, u64 address, u32 extra, const char *by);

/* ranges.c: --range, --exclude, --tid, --user and --kernel. */
int compile_ranges(struct compiler *compiler, struct etmx_image *image);
/* The bits of a comparator's type that tie it to @thread, unless that is 0. */
u32 tie_to_thread(struct compiler *compiler, u32 thread, const char *by);

/* gate.c */
int compile_trace_enable(struct compiler *compiler);
void etm3_request_timestamps(const struct etmx_caps *caps, struct etmx_image *image);

/* explain.c */
const char *etm3_explain_register(const struct etmx_caps *caps, const struct etmx_image *image,
				  enum etmx_reg which);
struct strings etm3_explain(const struct etmx_caps *caps, const struct etmx_image *image);

/* silence.c */
struct strings etm3_why_silent(const struct etmx_caps *caps, const struct etmx_image *image,
			       bool activates);

#endif
