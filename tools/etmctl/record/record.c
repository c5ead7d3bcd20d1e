// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>

#include "child.h"
#include "config/compile.h"
#include "image/locate.h"
#include "record.h"
#include "state/state.h"

struct recording {
	struct record_job *job;
	struct board board;
	struct capture_folder folder;
	struct child child;
	struct scope scope;
	struct session session;
	struct change change;
};

static int compile_for(struct recording *recording, struct traced_cpu *cpu)
{
	const struct record_job *job = recording->job;
	const struct unit *unit = cpu->unit;

	if (job->replaces)
		etmx_default_image(&unit->caps, &cpu->image);
	else if (unit_read_image(unit, &cpu->image))
		return FAILED;
	cpu->words = job->replaces ? job->request : recall_request(unit, &cpu->image);

	/* Thread IDs in the trace are how the command is told from everything else. */
	cpu->image.reg[TRCCONFIGR] |= CONFIGR_CID & etmx_reg_fields(&unit->caps, TRCCONFIGR);
	return compile(&job->request, &unit->caps,
		       unit->caps.has.of[ETMX_CONTEXT_ID] ? recording->child.pid : 0, &cpu->image) ?:
		       unit_adapt_image(unit, &cpu->image);
}

static bool keeps_state(const struct traced_cpu *cpu)
{
	struct etmx_resources used;

	etmx_find_used(&cpu->unit->caps, &cpu->image, &used);
	return used.of[ETMX_START_STOP] || used.of[ETMX_TRANSITION] || used.of[ETMX_SINGLE_SHOT];
}

/* A trigger's state lives in one unit, so the first CPU that can do it gets the command. */
static int plan_images(struct recording *recording)
{
	bool wants_one = request_is_stateful(&recording->job->request);
	struct session *session = &recording->session;
	const char *first_error = NULL;

	list_for_each(cpu, session) {
		if (compile_for(recording, cpu)) {
			first_error = first_error ?:
					      format("CPU %u: %s", cpu->unit->cpu, error_text());
			if (!wants_one)
				break;
		} else if (keeps_state(cpu)) {
			if (session->count > 1)
				note("running %s on CPU %u only, because a trigger's state cannot follow it between CPUs",
				     recording->child.name, cpu->unit->cpu);
			*session = (struct session){ cpu, 1 };
			return 0;
		}
	}
	return first_error ? fail("%s", first_error) : 0;
}

static int apply_images(struct recording *recording)
{
	list_for_each(cpu, &recording->session) {
		const struct unit *unit = cpu->unit;

		unit_warn_if_silent(unit, &cpu->image);
		if (!(cpu->image.reg[TRCCONFIGR] & CONFIGR_CID))
			note("CPU %u cannot trace thread IDs, so other programs will be mixed in",
			     unit->cpu);
		if (change_image(&recording->change, unit, &cpu->image, false))
			return FAILED;
	}
	return 0;
}

/* It lasts while the file is open, which is until etmctl exits. */
static void hold_off_idle(const struct session *session)
{
	const __s32 no_latency = 0;
	bool at_risk = false;
	int fd;

	list_for_each(cpu, session)
		at_risk |= why_at_risk(cpu->unit) != NULL;
	if (!at_risk)
		return;

	fd = open("/dev/cpu_dma_latency", O_WRONLY | O_CLOEXEC);
	if (fd < 0 || write(fd, &no_latency, sizeof(no_latency)) < 0)
		note("warning: a power-down will end the trace, and deep idle cannot be held off: %m");
	else
		note("keeping the CPUs out of deep idle, because the driver would not survive a power-down");
}

static int pin_to_traced_cpus(const struct recording *recording)
{
	struct numbers cpus = {};

	if (recording->session.count == recording->board.units.count)
		return 0;
	list_for_each(cpu, &recording->session)
		list_append(&cpus, cpu->unit->cpu);
	return child_pin(&recording->child, &cpus);
}

static int trace_child(struct recording *recording)
{
	const struct record_job *job = recording->job;
	const struct setting *tid = request_find(&job->request, OPT_TID);
	struct session *session = &recording->session;
	struct child *child = &recording->child;
	struct mappings mappings = mappings_of(child->pid);
	struct capture capture = {};
	struct sideband sideband;
	const char *ending;

	list_append(&capture.threads, tid ? tid->number : (u64)child->pid);
	sideband_open(&sideband, child->pid);
	hold_off_idle(session);
	if (apply_images(recording) ||
	    session_start(session, &job->sink, !job->cpus, &recording->change) ||
	    session_describe(session) || pin_to_traced_cpus(recording))
		return FAILED;

	ending = child_run(child);
	session_stop(session);
	note("%s %s", child->name, ending);

	sideband_read(&sideband, &capture.threads, &mappings);
	if (tid)
		mappings = mappings_of((pid_t)tid->number);
	code_add_mappings(&capture.code, &mappings);
	return session_collect(session, &recording->scope.kernel, &capture, &recording->folder);
}

static int launch_and_trace(struct recording *recording)
{
	struct child *child = &recording->child;

	if (child_launch(recording->job->argv, child))
		return FAILED;
	recording->scope = (struct scope){ &child->program, child->path };
	return locate(&recording->job->request, &recording->scope) ?:
		       plan_images(recording)			   ?:
								     trace_child(recording);
}

int record(struct record_job *job)
{
	struct recording recording = { job };
	struct units units;
	int ret;

	ret = board_open_to_change(&recording.board) ?:
		      choose_units(&recording.board, job->cpus, USABLE_UNITS, &units);
	if (ret)
		return ret;
	board_link(&recording.board);
	if (session_plan(&recording.board, &units, &job->sink, &recording.session))
		return FAILED;

	change_begin(&recording.change);
	ret = capture_reserve(job->dir, &recording.folder) ?: launch_and_trace(&recording);
	child_kill(&recording.child);
	change_undo(&recording.change, 0);
	if (ret)
		capture_abandon(&recording.folder);
	return ret;
}
