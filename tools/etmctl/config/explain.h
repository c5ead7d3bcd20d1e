/* SPDX-License-Identifier: GPL-2.0 */
/* From registers back to words. */
#ifndef CONFIG_EXPLAIN_H
#define CONFIG_EXPLAIN_H

#include "arch/image.h"
#include "code/code.h"

/* What one register of @image does, as a sentence with no capital or full stop. */
const char *explain_register(const struct etmx_caps *caps, const struct etmx_image *image,
			     enum etmx_reg reg);
struct strings explain(const struct etmx_caps *caps, const struct etmx_image *image);
/* The reasons why @image can never trace. Ours is a driver that @activates images. */
struct strings why_silent(const struct etmx_caps *caps, const struct etmx_image *image,
			  bool activates);
bool can_trace_kernel(const struct etmx_caps *caps, const struct etmx_image *image);

#endif
