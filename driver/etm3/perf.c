// SPDX-License-Identifier: GPL-2.0
/* A cs_etm event on a PTM or an ETMv3: its options, its filters, and the state that it keeps. */
#include <linux/pid_namespace.h>

#include "../family.h"

/* perf's options are these bits of ETMCR, and its decoder takes them for the whole of it. */
#define OPTIONS \
	(ETMCR_BROADCAST | ETMCR_CYCLES | ETMCR_CONTEXT_ID | ETMCR_TIMESTAMPS | ETMCR_RETURN_STACK)

int etmx_perf_add_options(const struct etmx_caps *caps, const struct perf_event *event,
			  struct etmx_image *image, struct etmx_problem *problem)
{
	u32 options = etmx_perf_options(&event->attr) & OPTIONS;

	/* The return stack only saves bytes, so a unit without one need not fail. */
	if (!(caps->idr[ETMCCER] & ETMCCER_RETURN_STACK))
		options &= ~ETMCR_RETURN_STACK;
	/* These would show another namespace the PIDs of the initial one. */
	if (event->ns != &init_pid_ns)
		options &= ~ETMCR_CONTEXT_ID;
	image->reg[ETMCR] = options | (image->reg[ETMCR] & ETMCR_STALL);
	return 0;
}

static unsigned int levels_of(const struct perf_event_attr *attr)
{
	return (attr->exclude_user ? 0 : ETM3_USER) | (attr->exclude_kernel ? 0 : ETM3_KERNEL);
}

static void include_range(const struct etmx_caps *caps, const struct etmx_perf_filter *filter,
			  unsigned int n, struct etmx_image *image)
{
	etm3_cover_levels(caps, image, n, ETM3_BOTH);
	image->reg[ETMACVR + n] = filter->start;
	image->reg[ETMACVR + n + 1] = max(filter->stop, filter->start + 1);
	image->reg[ETMTECR1] = (image->reg[ETMTECR1] & ~ETMTECR1_EXCLUDE) | BIT(n / 2);
}

/* A point matches only where the event may trace, or it could be used to find the kernel. */
static void add_point(const struct etmx_caps *caps, const struct etmx_perf_filter *filter,
		      unsigned int n, unsigned int levels, struct etmx_image *image)
{
	bool is_start = filter->type == ETMX_PERF_START;

	image->reg[ETMACVR + n] = (is_start ? filter->start : filter->stop) & ~1UL;
	image->reg[ETMACTR + n] = etm3_instruction_type(caps);
	if (levels != ETM3_BOTH && !etm3_narrow(caps, image, n, n, levels))
		image->reg[ETMACVR + n] = 0;
	image->reg[ETMTSSCR] |= is_start ? BIT(n) : FIELD_PREP(ETMTSSCR_STOP, BIT(n));
	image->reg[ETMTECR1] |= ETMTECR1_START_STOP;
	if (is_start)
		image->reg[ETMSR] = 0;
}

/* Levels are address filters too, on these units. */
int etmx_perf_add_filters(const struct etmx_caps *caps, const struct perf_event *event,
			  const struct etmx_perf_filters *filters, struct etmx_image *image,
			  struct etmx_problem *problem)
{
	/* The core never mixes ranges with start and stop points. */
	bool ranges = filters->filter[0].type == ETMX_PERF_RANGE;
	unsigned int levels = levels_of(&event->attr), i;
	struct etmx_resources used;
	u32 spare;

	if (!levels)
		return etmx_refuse(problem, "the event excludes both user and kernel code");
	etmx_find_used(caps, image, &used);
	if (filters->count && (ranges ? etm3_lists_addresses(image) : used.of[ETMX_START_STOP]))
		return etmx_refuse(problem,
				   "both --filter and the configuration set %s; use only one",
				   ranges ? "ranges or levels" : "start or stop points");

	spare = caps->has.of[ETMX_ADDRESS] & ~used.of[ETMX_ADDRESS];
	for (i = 0; i < filters->count; i++) {
		int n = etmx_take_comparators(&spare, ranges ? 2 : 1);

		if (n < 0)
			return etmx_refuse(
				problem,
				"there are address comparators for only %u of the %u filters", i,
				filters->count);
		if (ranges)
			include_range(caps, &filters->filter[i], n, image);
		else
			add_point(caps, &filters->filter[i], n, levels, image);
	}
	return levels == ETM3_BOTH ? 0 : etm3_keep_to_level(caps, image, levels, spare, problem);
}

/* It fits in two words that the cs_etm PMU has no use for. */
#define kept_counters(event) ((event)->hw.config)
#define kept_flags(event)    ((event)->hw.event_base)
#define KEPT_COUNTER(n)	     ((u64)ETMCNTVR_VALUE << 16 * (n))
#define KEPT_STATE	     GENMASK(1, 0)
#define KEPT_TRIGGERED	     ETMSR_TRIGGERED
#define KEPT_ANYTHING	     BIT(4)

bool etmx_perf_keep_state(struct perf_event *event, const struct etmx_run *run)
{
	const u64 *live = run->live.reg;
	unsigned int n;

	kept_flags(event) = KEPT_ANYTHING | (live[ETMSQR] & KEPT_STATE) |
			    (live[ETMSR] & KEPT_TRIGGERED);
	for (n = 0; n < ETMX_MAX_COUNTERS; n++)
		kept_counters(event) = etmx_replace(KEPT_COUNTER(n), kept_counters(event),
						    live[ETMCNTVR + n]);
	return live[ETMSR] & ETMSR_STARTED;
}

void etmx_perf_resume_state(const struct perf_event *event, bool started, struct etmx_run *run)
{
	u64 *live = run->live.reg;
	unsigned int n;

	if (kept_flags(event) & KEPT_ANYTHING) {
		live[ETMSR] = kept_flags(event) & KEPT_TRIGGERED;
		live[ETMSQR] = kept_flags(event) & KEPT_STATE;
		for (n = 0; n < ETMX_MAX_COUNTERS; n++)
			live[ETMCNTVR + n] = etmx_get(KEPT_COUNTER(n), kept_counters(event));
	}
	/* This much a new thread inherits. */
	if (started)
		live[ETMSR] |= ETMSR_STARTED;
}
