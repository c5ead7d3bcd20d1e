/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the back end for ETMv4 and ETE. Those named etm4_ are its operations. */
#ifndef CONFIG_ETM4_ETM4_H
#define CONFIG_ETM4_ETM4_H

#include "config/back-end.h"
#include "etm4/arch/image.h"

/* compile.c */
extern const struct feature etm4_features[NR_OPTIONS];
int etm4_add_feature(const struct etmx_caps *caps, const struct setting *setting, u64 *reg);
int etm4_add_filters(struct compiler *compiler, struct etmx_image *image);
/* Returns the bit of a comparator that matches @address. */
u16 compile_point(struct compiler *compiler, u64 address, const char *by);

/* gate.c */
void compile_events(struct compiler *compiler);
void compile_gate(struct compiler *compiler);

/* timestamps.c */
void etm4_request_timestamps(const struct etmx_caps *caps, struct etmx_image *image);

/* explain.c */
const char *etm4_explain_register(const struct etmx_caps *caps, const struct etmx_image *image,
				  enum etmx_reg which);
struct strings etm4_explain(const struct etmx_caps *caps, const struct etmx_image *image);

/* silence.c */
struct strings etm4_why_silent(const struct etmx_caps *caps, const struct etmx_image *image,
			       bool activates);
bool etm4_can_trace_kernel(const struct etmx_caps *caps, const struct etmx_image *image);

#endif
