// SPDX-License-Identifier: GPL-2.0
/* Runs for a cs_etm perf event. They start from the default image, never the staged one. */
#include "compat/perf.h"
#include "etmx.h"

#define CONFIG2_CONFIGFS   GENMASK_ULL(63, 32)
#define TIMESTAMP_SELECTOR 2

static const struct {
	u32 option;
	u32 configr;
} features[] = {
	{ BIT(ETM_OPT_BRANCH_BROADCAST), CONFIGR_BB },
	{ BIT(ETM_OPT_CYCACC), CONFIGR_CCI },
	{ BIT(ETM_OPT_CTXTID), CONFIGR_CID },
	{ BIT(ETM_OPT_CTXTID2), CONFIGR_VMID | CONFIGR_VMIDOPT },
	{ BIT(ETM_OPT_TS), CONFIGR_TS },
	{ BIT(ETM_OPT_RETSTK), CONFIGR_RS },
};

/* perf orders CPUs by their timestamps, so it needs more than sync points would give it. */
static void add_dense_timestamps(struct etmx_image *image, u16 cycles)
{
	image->reg[TRCCNTVR] = cycles;
	image->reg[TRCCNTRLDVR] = cycles;
	image->reg[TRCCNTCTLR] = CNTCTLR_RLDSELF | EVENT_ALWAYS;
	image->reg[TRCRSCTLR + TIMESTAMP_SELECTOR] =
		FIELD_PREP(RSCTLR_GROUP, GROUP_COUNTERS_STATES) | BIT(0);
	image->reg[TRCTSCTLR] = TIMESTAMP_SELECTOR;
}

static void add_options(const struct etmx_caps *caps, const struct perf_event_attr *attr,
			struct etmx_image *image)
{
	u32 threshold = etmx_perf_config3(attr) & CCCTLR_THRESHOLD;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(features); i++)
		if (etmx_perf_options(attr) & features[i].option)
			image->reg[TRCCONFIGR] |= features[i].configr;
	/* The return stack only saves bytes, so a unit without one need not fail. */
	if (!(caps->idr[0] & IDR0_RETSTACK))
		image->reg[TRCCONFIGR] &= ~CONFIGR_RS;
	if (image->reg[TRCCONFIGR] & CONFIGR_TS && etmx_perf_timestamp_cycles(attr))
		add_dense_timestamps(image, etmx_perf_timestamp_cycles(attr));
	if (threshold)
		image->reg[TRCCCCTLR] = max_t(u32, threshold,
					      FIELD_GET(IDR3_CCITMIN, caps->idr[3]));

	if (attr->exclude_user)
		image->reg[TRCVICTLR] |= VICTLR_EXCLUDE_EL(0);
	if (attr->exclude_kernel)
		image->reg[TRCVICTLR] |= VICTLR_EXCLUDE_EL(caps->kernel_el);
}

/* The core never mixes ranges with start and stop points. */
static void add_filters(const struct etmx_perf_filters *filters, struct etmx_image *image)
{
	unsigned int n;

	for (n = 0; n < filters->count; n++) {
		const struct etmx_perf_filter *filter = &filters->filter[n];

		if (filter->type == ETMX_PERF_RANGE) {
			/* perf's ranges end before their stop address; the hardware's include it. */
			image->reg[TRCACVR + 2 * n] = filter->start;
			image->reg[TRCACVR + 2 * n + 1] = max(filter->stop, filter->start + 1) - 1;
			image->reg[TRCVIIECTLR] |= BIT(n);
		} else if (filter->type == ETMX_PERF_START) {
			image->reg[TRCACVR + n] = filter->start;
			image->reg[TRCVISSCTLR] |= BIT(n);
			if (!filters->started)
				image->reg[TRCVICTLR] &= ~VICTLR_SSSTATUS;
		} else {
			image->reg[TRCACVR + n] = filter->stop;
			image->reg[TRCVISSCTLR] |= FIELD_PREP(VISSCTLR_STOP, BIT(n));
		}
	}
}

static int begin_run(struct etmx_unit *unit, struct perf_event *event, int trace_id,
		     struct etmx_problem *problem)
{
	const struct etmx_perf_filters *filters = event->hw.addr_filters;
	struct etmx_run *run = &unit->run;

	if (trace_id <= 0)
		return etmx_refuse(problem, "the event has no trace ID");
	if (event->attr.config2 & CONFIG2_CONFIGFS)
		return etmx_refuse(problem, "configfs configurations are not supported");

	etmx_default_image(&unit->caps, &run->active);
	add_options(&unit->caps, &event->attr, &run->active);
	if (filters) {
		perf_event_addr_filters_sync(event);
		if (filters->count && !unit->caps.has.of[ETMX_ADDRESS])
			return etmx_refuse(problem, "this unit has no address comparator");
		add_filters(filters, &run->active);
	}
	if (etmx_activate_image(&unit->caps, &run->active, &run->used, problem))
		return -EINVAL;

	run->live = run->active;
	run->trace_id = trace_id;
	return etmx_hw_begin(unit, problem);
}

/* perf calls this and etmx_perf_disable() on the unit's CPU, with interrupts off. */
int etmx_perf_enable(struct etmx_unit *unit, struct perf_event *event, int trace_id)
{
	struct etmx_problem problem;
	int ret;

	ret = begin_run(unit, event, trace_id, &problem);
	if (ret)
		dev_err_ratelimited(&unit->csdev->dev, "CPU%d: cannot enable for perf: %s\n",
				    unit->cpu, problem.text);
	return ret;
}

void etmx_perf_disable(struct etmx_unit *unit, struct perf_event *event)
{
	struct etmx_perf_filters *filters = event->hw.addr_filters;

	etmx_hw_end(unit);
	etmx_freeze_perf_run_ended();
	if (filters && unit->run.used.of[ETMX_START_STOP])
		filters->started = unit->run.live.reg[TRCVICTLR] & VICTLR_SSSTATUS;
}
