// SPDX-License-Identifier: GPL-2.0
/* Register accesses each time that a thread under perf is switched in and out, beside mainline's. */
#include "lib/board.h"

#define CPU 1

struct tally {
	double accesses;
	double switches;
};

static struct tally tally_naps(const char *event, int naps)
{
	u64 before = model_count(CPU, "accesses");

	sh("taskset %x perf record -q -N -B --per-thread --switch-events -e %s -- ./workload naps %d",
	   1 << CPU, event, naps);
	return (struct tally){
		.accesses = (double)(model_count(CPU, "accesses") - before),
		.switches = (double)number_after(
			sh("echo n=$(perf script --no-itrace --show-switch-events -F tid | grep -c 'SWITCH OUT')"),
			"n="),
	};
}

/* The difference between two runs leaves out what perf does as it starts. */
static double cost(const char *driver, const char *event)
{
	struct tally few, many;

	load_driver(driver);
	few = tally_naps(event, 10);
	many = tally_naps(event, 210);
	return (many.accesses - few.accesses) / (many.switches - few.switches);
}

int main(void)
{
	static const char *const events[] = { "cs_etm//u", "cs_etm/timestamp,cycacc,contextid/u",
					      "cs_etm/autofdo/u" };
	struct baseline baseline = {};

	board_prepare(&baseline);
	allow_deep_idle(false);
	printf("%-46s %9s %9s\n", "Register accesses per context switch", "mainline", "etmx");
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		double theirs = cost(MAINLINE, events[i]);

		printf("%-46s %9.1f %9.1f\n", events[i], theirs, cost(OURS, events[i]));
	}
	board_finish(&baseline);
	return 0;
}
