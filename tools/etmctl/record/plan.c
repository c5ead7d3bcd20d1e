// SPDX-License-Identifier: GPL-2.0
/* What `record` programs: the user's request, and what it adds for the sake of the capture. */
#include "config/back-end.h"
#include "config/compile.h"
#include "recording.h"
#include "device/state.h"

/* Whose passing sets off a trigger: one thread at most, as most cores have one comparator. */
static u32 trigger_owner(const struct target *target, const struct unit *unit)
{
	if (!target->pid || !unit_compares_threads(unit))
		return 0;
	return target->is_child || threads_of(target->pid).count == 1 ? target->pid : 0;
}

static int compile_for(struct recording *recording, struct traced_cpu *cpu)
{
	const struct record_job *job = recording->job;
	const struct sink_ops *ops = sink_ops_of(cpu);
	const struct unit *unit = cpu->unit;

	if (job->replaces)
		etmx_default_image(&unit->caps, &cpu->image);
	else if (unit_read_image(unit, &cpu->image))
		return FAILED;
	cpu->request = job->replaces ? job->request : recall_request(unit, &cpu->image);

	/* Thread IDs in the trace are how one process is told from another. */
	image_add_feature(&unit->caps, &cpu->image, OPT_CONTEXT_ID);
	if (job->adds_timestamps)
		image_add_feature(&unit->caps, &cpu->image, OPT_TIMESTAMPS);
	if (job_awaits_freeze(job))
		shorten_sync_period(&recording->session, cpu);
	if (compile(&job->request, &unit->caps, trigger_owner(&recording->target, unit),
		    &cpu->image) ||
	    (ops->adapt_image && ops->adapt_image(cpu)))
		return FAILED;
	/* They would be taken for threads that they are not. */
	if (recording->lacks_thread_ids) {
		image_drop_feature(&unit->caps, &cpu->image, OPT_CONTEXT_ID);
		if (unit->caps.kernel_el == 2)
			image_drop_feature(&unit->caps, &cpu->image, OPT_VMID);
	}
	return unit_adapt_image(unit, &cpu->image);
}

static bool keeps_state(const struct recording *recording, const struct traced_cpu *cpu)
{
	struct etmx_resources used;

	/* Only timestamps can take a call stack from one CPU's trace to another's. */
	if (recording->capture.window.options)
		return !image_has_feature(&cpu->unit->caps, &cpu->image, OPT_TIMESTAMPS);
	etmx_find_used(&cpu->unit->caps, &cpu->image, &used);
	return used.of[ETMX_START_STOP] || used.of[ETMX_TRANSITION] || used.of[ETMX_SINGLE_SHOT];
}

/* A trigger's state lives in one unit, so the first CPU that can do it gets the target. */
static int compile_images(struct recording *recording)
{
	const struct target *target = &recording->target;
	bool wants_one = target->pid && request_is_stateful(&recording->job->request);
	struct session *session = &recording->session;
	const char *first_error = NULL;

	list_for_each(cpu, session) {
		if (compile_for(recording, cpu)) {
			first_error = first_error ?:
					      format("CPU %u: %s", cpu->unit->cpu, error_text());
			if (!wants_one)
				break;
		} else if (target->pid && keeps_state(recording, cpu)) {
			if (session->count > 1)
				note("running %s on CPU %u only, because a trigger's state cannot follow it between CPUs",
				     target->name, cpu->unit->cpu);
			*session = (struct session){ .at = cpu, .count = 1 };
			recording->needs_one_cpu = true;
			return 0;
		}
	}
	return first_error ? fail("%s", first_error) : 0;
}

/* One CPU may be silent on purpose, but not all of them. */
static int check_any_can_trace(const struct recording *recording)
{
	list_for_each(cpu, &recording->session)
		if (!unit_check_can_trace(cpu->unit, &cpu->image, &cpu->request))
			return 0;
	if (recording->job->replaces)
		return fail("this would never trace: %s; change the filters", error_text());
	return fail(
		"added to the configuration in place, this would never trace: %s; see 'etmctl show', or run 'etmctl reset'",
		error_text());
}

/* Afterwards, since what this takes is no reason to keep the target to one CPU. */
static void add_timestamps(struct traced_cpu *cpu)
{
	const struct etmx_caps *caps = &cpu->unit->caps;
	struct etmx_image image = cpu->image;

	if (!image_has_feature(caps, &image, OPT_TIMESTAMPS))
		return;
	back_end_of(caps)->request_timestamps(caps, &image);
	if (!unit_adapt_image(cpu->unit, &image))
		cpu->image = image;
}

int plan_images(struct recording *recording)
{
	int ret = compile_images(recording) ?: check_any_can_trace(recording);

	if (ret)
		return ret;
	list_for_each(cpu, &recording->session)
		add_timestamps(cpu);
	return 0;
}
