// SPDX-License-Identifier: GPL-2.0
/* Measures what Arm leaves to each core, and what the virtual board can only assume. */
#include "attempt.h"
#include "config/back-end.h"
#include "etm4/arch/image.h"

#define DENSE_CALLS	 1000
#define TIMESTAMP_CYCLES 1000

static void add(const struct route *route, const char *name, u64 value, const char *what)
{
	route_add(route, (struct finding){
				 .verdict = MEASURED, .name = name, .text = what, .value = value });
}

static void add_untested(const struct route *route, const char *name)
{
	route_add(route,
		  (struct finding){ .verdict = UNTESTED, .name = name, .text = error_text() });
}

static int run_whole(struct attempt *attempt)
{
	if (trial_run(&attempt->trial))
		return FAILED;
	if (attempt->count[EVENT_OVERFLOW] || attempt->trial.has_wrapped)
		return fail("trace was lost");
	return 0;
}

/* A start point is exact. The sequencer's state may reach the filter later. */
static void measure_delay(const struct route *route)
{
	struct attempt exact, late;

	if (attempt_plan(&exact, route, "--range=* --start=X", "ZXab") ||
	    attempt_plan(&late, route, "--range=* --after=Z --after=X", "ZXab") ||
	    run_whole(&exact) || run_whole(&late))
		add_untested(route, "trigger delay");
	else
		add(route, "trigger delay",
		    exact.instructions - min_t(u64, late.instructions, exact.instructions),
		    "instructions");
}

static void measure_overflow(const struct route *route, const char *name, const char *options)
{
	char *script = alloc(DENSE_CALLS + 1);
	struct attempt attempt;
	int ret;

	for (size_t i = 0; i < DENSE_CALLS; i++)
		script[i] = "cd"[i % 2];
	ret = attempt_plan(&attempt, route, options, script);
	attempt.is_dense = true;
	if (ret || trial_run(&attempt.trial))
		add_untested(route, name);
	else
		add(route, name, attempt.count[EVENT_OVERFLOW],
		    format("in %d indirect calls", DENSE_CALLS));
}

/* All the time, as perf does, and not only while the filters are open, as `record` does. */
static int ask_for_timestamps(struct traced_cpu *cpu)
{
	const struct etmx_caps *caps = &cpu->unit->caps;

	if (back_end_of(caps) != &etm4_back_end ||
	    !etm4_add_timestamp_counter(caps, &cpu->image, TIMESTAMP_CYCLES))
		return fail("it takes an ETMv4 or an ETE with a counter");
	return unit_adapt_image(cpu->unit, &cpu->image);
}

static void measure_closed_timestamps(const struct route *route)
{
	const char *name = "timestamps with the filters closed";
	struct attempt attempt;

	if (attempt_plan(&attempt, route, "--timestamps --range=a", "a-a") ||
	    ask_for_timestamps(&attempt.trial.cpu) || run_whole(&attempt))
		add_untested(route, name);
	else
		add(route, name, attempt.timestamps_between,
		    "between two calls that are far apart");
}

void measure_route(const struct route *route)
{
	measure_delay(route);
	measure_overflow(route, "overflows", "");
	measure_overflow(route, "overflows with --stall", "--stall=12");
	measure_closed_timestamps(route);
}
