// SPDX-License-Identifier: GPL-2.0
/* What `record` programs: the user's request, and what it adds for the sake of the capture. */
#include "config/compile.h"
#include "recording.h"
#include "state/state.h"

/* Timestamps come by themselves only at exceptions. This adds a few percent to the trace. */
#define TIMESTAMP_CYCLES 512
/* Decoding begins at a sync point, so a ring should hold this many from each CPU. */
#define SYNCS_IN_A_RING 64

static void shorten_sync_period(const struct session *session, struct traced_cpu *cpu)
{
	u64 size = fixed_sink_size(cpu->sink), *period = &cpu->image.reg[TRCSYNCPR];
	u64 wanted = fls(size / session->count / SYNCS_IN_A_RING);

	wanted = max_t(u64, wanted, SYNCPR_MIN + 1) - 1;
	if (size && cpu->unit->caps.has.of[ETMX_SYNC_PERIOD] && (!*period || wanted < *period))
		*period = wanted;
}

/* Event 0 is a TRBE's trigger, and Linux's driver gives up on one that has been triggered. */
static int avoid_first_event(struct traced_cpu *cpu)
{
	u64 *reg = cpu->image.reg, enabled = FIELD_GET(EVENTCTL1R_INSTEN, reg[TRCEVENTCTL1R]);

	if (cpu->sink->kind != NODE_TRBE || !(reg[TRCEVENTCTL0R] & EVENT_MASK))
		return 0;
	if (reg[TRCEVENTCTL0R] << 8 & ~etmx_reg_fields(&cpu->unit->caps, TRCEVENTCTL0R))
		return fail("a TRBE keeps one event for itself; leave out an --event");

	reg[TRCEVENTCTL0R] <<= 8;
	reg[TRCEVENTCTL1R] = etmx_replace(EVENTCTL1R_INSTEN, reg[TRCEVENTCTL1R], enabled << 1);
	cpu->first_event = 1;
	return 0;
}

/* Whose passing sets off a trigger: one thread at most, as most cores have one comparator. */
static u32 trigger_owner(const struct subject *subject, const struct unit *unit)
{
	if (!subject->pid || !unit_compares_threads(unit))
		return 0;
	return subject->is_child || threads_of(subject->pid).count == 1 ? subject->pid : 0;
}

static int compile_for(struct recording *recording, struct traced_cpu *cpu)
{
	const struct record_job *job = recording->job;
	const struct unit *unit = cpu->unit;
	/* Thread IDs in the trace are how one process is told from another. */
	u64 added = CONFIGR_CID | (job->adds_timestamps ? CONFIGR_TS : 0);

	if (job->replaces)
		etmx_default_image(&unit->caps, &cpu->image);
	else if (unit_read_image(unit, &cpu->image))
		return FAILED;
	cpu->words = job->replaces ? job->request : recall_request(unit, &cpu->image);

	cpu->image.reg[TRCCONFIGR] |= added & etmx_reg_fields(&unit->caps, TRCCONFIGR);
	if (job->stop_on)
		shorten_sync_period(&recording->session, cpu);
	if (compile(&job->request, &unit->caps, trigger_owner(&recording->subject, unit),
		    &cpu->image) ||
	    avoid_first_event(cpu))
		return FAILED;
	if ((cpu->image.reg[TRCCONFIGR] & CONFIGR_TS) && !cpu->image.reg[TRCTSCTLR])
		etmx_add_timestamp_counter(&unit->caps, &cpu->image, TIMESTAMP_CYCLES - 1);
	return unit_adapt_image(unit, &cpu->image);
}

static bool keeps_state(const struct traced_cpu *cpu)
{
	struct etmx_resources used;

	etmx_find_used(&cpu->unit->caps, &cpu->image, &used);
	return used.of[ETMX_START_STOP] || used.of[ETMX_TRANSITION] || used.of[ETMX_SINGLE_SHOT];
}

/* A trigger's state lives in one unit, so the first CPU that can do it gets the subject. */
int plan_images(struct recording *recording)
{
	const struct subject *subject = &recording->subject;
	bool wants_one = subject->pid && request_is_stateful(&recording->job->request);
	struct session *session = &recording->session;
	const char *first_error = NULL;

	list_for_each(cpu, session) {
		if (compile_for(recording, cpu)) {
			first_error = first_error ?:
					      format("CPU %u: %s", cpu->unit->cpu, error_text());
			if (!wants_one)
				break;
		} else if (subject->pid && keeps_state(cpu)) {
			if (session->count > 1)
				note("running %s on CPU %u only, because a trigger's state cannot follow it between CPUs",
				     subject->name, cpu->unit->cpu);
			*session = (struct session){ cpu, 1 };
			recording->needs_one_cpu = true;
			return 0;
		}
	}
	return first_error ? fail("%s", first_error) : 0;
}
