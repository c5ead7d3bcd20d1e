// SPDX-License-Identifier: GPL-2.0
/* Runs for a cs_etm perf event: one for each time that it is scheduled in. */
#include "family.h"

#define CONFIG_PRESET_FIELD GENMASK_ULL(3, 0)
#define CONFIG2_CONFIG_ID   GENMASK_ULL(63, 32)

/* Events start in atomic context, so they read a copy of the staged image. */
void etmx_perf_offer_staged(struct etmx_unit *unit)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&unit->perf.staged_lock, flags);
	unit->perf.staged = unit->staged.image;
	raw_spin_unlock_irqrestore(&unit->perf.staged_lock, flags);
}

static int take_configuration(struct etmx_unit *unit, const struct perf_event_attr *attr,
			      struct etmx_image *image, struct etmx_problem *problem)
{
	unsigned int preset = FIELD_GET(CONFIG_PRESET_FIELD, attr->config);
	u32 id = FIELD_GET(CONFIG2_CONFIG_ID, attr->config2);

	if (!etmx_is_own_config(id)) {
		etmx_default_image(&unit->caps, image);
		return id ? etmx_apply_config(unit, id, preset, image, problem) : 0;
	}
	if (preset)
		return etmx_refuse(problem, "the configuration has no preset %u", preset);

	raw_spin_lock(&unit->perf.staged_lock);
	*image = unit->perf.staged;
	raw_spin_unlock(&unit->perf.staged_lock);
	return 0;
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
	bool is_same_event;

	perf_event_addr_filters_sync(event);
	if (perf->event_id == id && !memcmp(&perf->filters, filters, compared))
		return 0;

	/*
	 * A failure below leaves the run half built, so it is nobody's until the end. If only
	 * the event's address filters have changed, its image is still good.
	 */
	is_same_event = perf->event_id == id;
	perf->event_id = 0;
	if (!is_same_event && (take_configuration(unit, &event->attr, &perf->image, problem) ||
			       etmx_perf_add_options(&unit->caps, event, &perf->image, problem)))
		return -EINVAL;
	run->active = perf->image;
	if (etmx_perf_add_filters(&unit->caps, event, &run->active, problem) ||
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

	etmx_perf_resume_state(event, &unit->run);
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
	etmx_perf_keep_state(event, &unit->run);
	etmx_freeze_perf_run_ended();
}
