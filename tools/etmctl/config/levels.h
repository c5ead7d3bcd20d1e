/* SPDX-License-Identifier: GPL-2.0 */
/* Refuses what can never trace, before any unit is touched. */
#ifndef CONFIG_LEVELS_H
#define CONFIG_LEVELS_H

#include "request.h"

/* Whether @request has --user or --kernel, given as @level, and not the other. */
bool traces_only(const struct request *request, enum option_id level);
/*
 * Fails if the level that @request leaves out holds all the code that it asks for. An option
 * that is merely of no effect gets a line in @warnings. The locations must be resolved.
 */
int check_levels(const struct request *request, u64 kernel_start, struct strings *warnings);

/**
 * check_can_trace() - fail if a finished image can never trace
 * @caps:	the unit that it is for
 * @image:	the image
 * @request:	what @image was set with, if that is known; the locations are not needed
 * @activates:	as for why_silent()
 */
int check_can_trace(const struct etmx_caps *caps, const struct etmx_image *image,
		    const struct request *request, bool activates);

#endif
