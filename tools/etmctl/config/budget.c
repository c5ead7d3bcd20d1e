// SPDX-License-Identifier: GPL-2.0
/* Counts the resources that are taken, and explains a shortage. */
#include "budget.h"
#include "etm4/arch/regs.h"

static u32 usable(const struct etmx_caps *caps, enum etmx_resource resource)
{
	/* A reduced counter 0 cannot count events. */
	if (resource == ETMX_COUNTER && caps->has.family == ETMX_ETM4 &&
	    etm4_has_reduced_counter(caps))
		return caps->has.of[resource] & ~1U;
	return caps->has.of[resource];
}

u32 budget_spare(const struct budget *budget, enum etmx_resource resource)
{
	return usable(budget->caps, resource) & ~budget->of[resource].taken;
}

static unsigned int claim(struct budget *budget, enum etmx_resource resource, u32 candidates,
			  unsigned int count, const char *by)
{
	unsigned int n = candidates ? __ffs64(candidates) : 0;

	budget->of[resource].overdrawn |= !candidates;
	budget->of[resource].taken |= candidates ? (BIT(count) - 1) << n : 0;
	list_for_each(earlier, &budget->of[resource].claims) {
		if (same(earlier->by, by)) {
			earlier->count += count;
			return n;
		}
	}
	list_append(&budget->of[resource].claims, (struct claim){ .by = by, .count = count });
	return n;
}

unsigned int budget_take(struct budget *budget, enum etmx_resource resource, const char *by)
{
	return claim(budget, resource, budget_spare(budget, resource), 1, by);
}

unsigned int budget_take_last(struct budget *budget, enum etmx_resource resource, const char *by)
{
	return claim(budget, resource, BIT(fls(budget_spare(budget, resource))) >> 1, 1, by);
}

unsigned int budget_take_pair(struct budget *budget, enum etmx_resource resource, const char *by)
{
	u32 left = budget_spare(budget, resource);

	return claim(budget, resource, left & (left >> 1) & EVEN_INSTANCES, 2, by);
}

int budget_check(const struct budget *budget)
{
	for (enum etmx_resource resource = 0; resource < ETMX_NR_RESOURCES; resource++) {
		struct strings parts = {};
		unsigned int total = 0;

		if (!budget->of[resource].overdrawn)
			continue;
		list_for_each(claim, &budget->of[resource].claims) {
			list_append(&parts, format("%u for %s", claim->count, claim->by));
			total += claim->count;
		}
		return fail(
			"this needs %u %s%s (%s), but the unit has %d; ask for less, or choose other CPUs with -C",
			total, etmx_resource_name(resource), total == 1 ? "" : "s",
			join(&parts, ", ", ", "),
			__builtin_popcount(usable(budget->caps, resource)));
	}
	return 0;
}
