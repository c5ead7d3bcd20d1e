// SPDX-License-Identifier: GPL-2.0
/* Runs for a cs_etm perf event: one for each time that it is scheduled in. */
#include "etmx.h"

/*
 * What the hardware changes belongs to the event, so that it follows a thread
 * from CPU to CPU. It fits in two words that the cs_etm PMU has no use for.
 */
#define kept_counters(event) ((event)->hw.config_base)
#define kept_flags(event)    ((event)->hw.event_base)
#define KEPT_COUNTER(n)	     (CNTVR_VALUE << 16 * (n))
#define KEPT_FIRED(n)	     BIT(n)
#define KEPT_STATE	     GENMASK(9, 8)
#define KEPT_ANYTHING	     BIT(10)

static void keep_state(struct perf_event *event, const struct etmx_run *run)
{
	struct etmx_perf_filters *filters = event->hw.addr_filters;
	const u64 *live = run->live.reg;
	unsigned int n;

	kept_flags(event) = KEPT_ANYTHING | FIELD_PREP(KEPT_STATE, live[TRCSEQSTR] & SEQSTR_STATE);
	for (n = 0; n < ETMX_MAX_SINGLE_SHOTS; n++)
		if (live[TRCSSCSR + n] & SSCSR_STATUS)
			kept_flags(event) |= KEPT_FIRED(n);
	for (n = 0; n < ETMX_MAX_COUNTERS; n++)
		kept_counters(event) = etmx_replace(KEPT_COUNTER(n), kept_counters(event),
						    live[TRCCNTVR + n]);
	if (run->used.of[ETMX_START_STOP])
		filters->started = live[TRCVICTLR] & VICTLR_SSSTATUS;
}

static void resume_state(const struct perf_event *event, struct etmx_run *run)
{
	const struct etmx_perf_filters *filters = event->hw.addr_filters;
	u64 *live = run->live.reg;
	unsigned int n;

	run->live = run->active;
	/* This much a new thread inherits. */
	if (filters->started)
		live[TRCVICTLR] |= VICTLR_SSSTATUS;
	if (!(kept_flags(event) & KEPT_ANYTHING))
		return;

	if (!filters->started)
		live[TRCVICTLR] &= ~VICTLR_SSSTATUS;
	live[TRCSEQSTR] = FIELD_GET(KEPT_STATE, kept_flags(event));
	for (n = 0; n < ETMX_MAX_SINGLE_SHOTS; n++)
		live[TRCSSCSR + n] = kept_flags(event) & KEPT_FIRED(n) ? SSCSR_STATUS : 0;
	for (n = 0; n < ETMX_MAX_COUNTERS; n++)
		live[TRCCNTVR + n] = etmx_get(KEPT_COUNTER(n), kept_counters(event));
}

/* The same for an event and for the copies that new threads inherit. */
static u64 family_id(const struct perf_event *event)
{
	return (event->parent ?: event)->id;
}

/* Building and checking an image costs more than programming it, so the last one is used again. */
static int build_run(struct etmx_unit *unit, struct perf_event *event, struct etmx_problem *problem)
{
	const size_t compared = offsetof(struct etmx_perf_filters, started);
	const struct etmx_perf_filters *filters = event->hw.addr_filters;
	u64 id = family_id(event);
	struct etmx_perf *perf = &unit->perf;
	struct etmx_run *run = &unit->run;

	perf_event_addr_filters_sync(event);
	if (perf->event_id == id && !memcmp(&perf->filters, filters, compared))
		return 0;

	/*
	 * A failure below leaves the run half built, so it is nobody's until the end. If only
	 * the event's address filters have changed, its image is still good.
	 */
	if (xchg(&perf->event_id, 0) != id && etmx_perf_image(unit, event, &perf->image, problem))
		return -EINVAL;
	run->active = perf->image;
	if (etmx_perf_add_filters(&unit->caps, filters, &run->active, problem) ||
	    etmx_activate_image(&unit->caps, &run->active, &run->used, problem))
		return -EINVAL;
	run->prohibits_user = event->attr.exclude_user;
	run->prohibits_kernel = event->attr.exclude_kernel;

	memcpy(&perf->filters, filters, compared);
	perf->event_id = id;
	return 0;
}

static int begin_run(struct etmx_unit *unit, struct perf_event *event, int trace_id,
		     struct etmx_problem *problem)
{
	if (trace_id <= 0)
		return etmx_refuse(problem, "the trace IDs have run out; trace fewer CPUs");
	if (build_run(unit, event, problem))
		return -EINVAL;

	resume_state(event, &unit->run);
	unit->run.trace_id = trace_id;
	return etmx_hw_begin(unit, problem);
}

/* perf tries again at each context switch, which would use up the rate limit on one reason. */
static void explain_refusal(struct etmx_unit *unit, const struct perf_event *event,
			    const struct etmx_problem *problem)
{
	static atomic64_t last_refused;

	if (atomic64_xchg(&last_refused, family_id(event)) != family_id(event))
		dev_err_ratelimited(&unit->csdev->dev, "CPU%d: cannot enable for perf: %s\n",
				    unit->cpu, problem->text);
}

/* perf calls this and etmx_perf_disable() on the unit's CPU, with interrupts off. */
int etmx_perf_enable(struct etmx_unit *unit, struct perf_event *event, int trace_id)
{
	struct etmx_problem problem;
	int ret;

	ret = begin_run(unit, event, trace_id, &problem);
	if (ret)
		explain_refusal(unit, event, &problem);
	return ret;
}

void etmx_perf_disable(struct etmx_unit *unit, struct perf_event *event)
{
	etmx_hw_end(unit);
	keep_state(event, &unit->run);
	etmx_freeze_perf_run_ended();
}
