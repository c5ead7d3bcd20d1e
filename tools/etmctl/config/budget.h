/* SPDX-License-Identifier: GPL-2.0 */
/* Hands out a unit's resources, and remembers who took what for when they run out. */
#ifndef CONFIG_BUDGET_H
#define CONFIG_BUDGET_H

#include "arch/regs.h"
#include "util/util.h"

#define EVEN_INSTANCES 0x55555555

struct claim {
	const char *by;
	unsigned int count;
};

struct budget {
	const struct etmx_caps *caps;
	struct {
		u32 taken;
		bool overdrawn;
		LIST(struct claim) claims;
	} of[ETMX_NR_RESOURCES];
};

/* A bit for each instance that is free. */
u32 budget_spare(const struct budget *budget, enum etmx_resource resource);

/*
 * Each returns an instance's number: the lowest that is free, the highest, or
 * the first of an aligned pair. They never fail, so that the whole demand gets
 * counted; budget_check() then says whether it fitted.
 */
unsigned int budget_take(struct budget *budget, enum etmx_resource resource, const char *by);
unsigned int budget_take_last(struct budget *budget, enum etmx_resource resource, const char *by);
unsigned int budget_take_pair(struct budget *budget, enum etmx_resource resource, const char *by);
int budget_check(const struct budget *budget);

#endif
