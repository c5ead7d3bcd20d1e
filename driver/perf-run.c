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

/* The core's, or NULL if its structure may not be touched. */
static struct etmx_perf_filters *filters_of(const struct perf_event *event)
{
	return etmx_layout_is_usable(ETMX_LAYOUT_FILTERS) ? event->hw.addr_filters : NULL;
}

/* A new thread inherits the core's copy. The other is in a word that the PMU has no use for. */
static bool has_started(const struct perf_event *event)
{
	const struct etmx_perf_filters *filters = filters_of(event);

	return filters ? filters->started : event->hw.last_tag;
}

static void set_started(struct perf_event *event, bool started)
{
	struct etmx_perf_filters *filters = filters_of(event);

	if (filters)
		filters->started = started;
	else
		event->hw.last_tag = started;
}

/* Building and checking an image costs more than programming it, so the last one is used again. */
static int build_run(struct etmx_unit *unit, struct perf_event *event, struct etmx_problem *problem)
{
	const size_t compared = offsetof(struct etmx_perf_filters, started);
	static const struct etmx_perf_filters none;
	const struct etmx_perf_filters *filters = filters_of(event) ?: &none;
	u64 id = family_id(event);
	struct etmx_perf *perf = &unit->perf;
	struct etmx_run *run = &unit->run;
	bool is_same_event;

	if (filters == &none && !list_empty(&perf_event_addr_filters(event)->list))
		return etmx_refuse(problem, "address filters are off; 'etmctl doctor' says why");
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
	if (etmx_perf_add_filters(&unit->caps, event, filters, &run->active, problem) ||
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

	unit->run.live = unit->run.active;
	etmx_perf_resume_state(event, has_started(event), &unit->run);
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
	bool started;

	etmx_hw_end(unit);
	started = etmx_perf_keep_state(event, &unit->run);
	if (unit->run.used.of[ETMX_START_STOP])
		set_started(event, started);
	etmx_freeze_perf_run_ended();
}
