// SPDX-License-Identifier: GPL-2.0
/* Picks the units that a list of CPUs means. */
#include "unit.h"

static int check_unit(struct unit *unit, enum choice choice)
{
	/* Mainline reads ID registers on the unit's CPU, and shows zeros if that is offline. */
	const char *why = choice == USABLE_UNITS ? why_unusable(unit) : NULL;

	if (!why && unit_identify(unit))
		why = why_unusable(unit) ?: error_text();
	return why ? fail("CPU %u: %s", unit->cpu, why) : 0;
}

int choose_units(const struct board *board, const char *cpus, enum choice choice,
		 struct units *chosen)
{
	struct numbers wanted = {}, all = units_cpus(&board->units);

	*chosen = (struct units){};
	if (cpus && parse_cpus(cpus, &wanted))
		return BAD_USAGE;
	list_for_each(cpu, &wanted)
		if (!numbers_have(&all, *cpu))
			return fail("CPU %llu has no trace unit; choose from %s", *cpu,
				    name_cpus(&all));

	list_for_each(unit, &board->units) {
		if (cpus && !numbers_have(&wanted, (*unit)->cpu))
			continue;
		if (!check_unit(*unit, choice))
			list_append(chosen, *unit);
		else if (!cpus)
			note("skipping %s", error_text());
		else
			return FAILED;
	}
	return chosen->count ? 0 : fail("no CPU can be traced; see 'etmctl doctor'");
}
