/* SPDX-License-Identifier: GPL-2.0 */
/* From a request to a register image. */
#ifndef CONFIG_COMPILE_H
#define CONFIG_COMPILE_H

#include "request.h"

/**
 * compile() - turn a request into registers
 * @request:	with its locations resolved
 * @caps:	the unit that it is for
 * @owner:	if not 0, only this thread sets off start, stop and trigger points
 * @image:	on entry, what to add to: the default, if the request has filters
 */
int compile(const struct request *request, const struct etmx_caps *caps, u32 owner,
	    struct etmx_image *image);

/* For planning without hardware. */
int core_caps(const char *name, struct etmx_caps *caps);

#endif
