// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <signal.h>

#include "recording.h"

static void survey_process(struct scope *scope, const struct subject *subject)
{
	const char *executable = executable_of(subject->pid);
	struct areas areas = areas_of(subject->pid);

	scope->space = (struct space){};
	list_for_each(area, &areas) {
		u64 bias;
		struct program *program = area_program(subject->pid, area, &bias);

		if (!program)
			continue;
		space_add_program(&scope->space, program, bias);
		if (executable && same(area->path, executable))
			scope->program = program;
		else if (scope->may_load_more && area->path[0] == '/')
			scope->loader = area->path;
	}
}

/* A library has no addresses until it is loaded, so the command may have to run that far. */
static int locate_in_subject(struct recording *recording)
{
	struct request *request = &recording->job->request;
	struct subject *subject = &recording->subject;
	struct scope *scope = &recording->scope;
	int ret;

	scope->may_load_more = subject->is_child;
	if (subject->pid)
		survey_process(scope, subject);
	ret = locate(request, scope);
	if (ret || !scope->awaited.count)
		return ret;

	capture_warn(&recording->capture,
		     format("trace begins once %s is loaded", scope->awaited.at[0]));
	if (child_load(subject, &scope->awaited))
		return FAILED;
	scope->may_load_more = false;
	survey_process(scope, subject);
	return locate(request, scope);
}

static int apply_images(struct recording *recording)
{
	list_for_each(cpu, &recording->session) {
		const struct unit *unit = cpu->unit;
		u64 id_bits = CONFIGR_CID | (unit->caps.kernel_el == 2 ? CONFIGR_VMID : 0);

		unit_warn_if_silent(unit, &cpu->image);
		if (!(cpu->image.reg[TRCCONFIGR] & id_bits))
			capture_warn(
				&recording->capture,
				format("CPU %u cannot trace thread IDs, so other programs will be mixed in",
				       unit->cpu));
		if (change_image(&recording->change, unit, &cpu->image, false))
			return FAILED;
	}
	return 0;
}

/* It lasts while the file is open, which is until etmctl exits. */
static void hold_off_idle(const struct recording *recording)
{
	const char *loser = NULL;
	const __s32 no_latency = 0;
	int fd;

	/* An event that is bound to a thread leaves the TRBE off while the CPU idles. */
	list_for_each(cpu, &recording->session)
		if (cpu->sink->kind == NODE_TRBE ? !recording->subject.pid :
						   !!why_at_risk(cpu->unit))
			loser = cpu->sink->kind == NODE_TRBE ? "a TRBE" : "the driver";
	if (!loser)
		return;

	fd = open("/dev/cpu_dma_latency", O_WRONLY | O_CLOEXEC);
	if (fd < 0 || write(fd, &no_latency, sizeof(no_latency)) < 0)
		note("warning: a power-down will end the trace, and deep idle cannot be held off: %m");
	else
		note("keeping the CPUs out of deep idle, because %s would not survive a power-down",
		     loser);
}

/* A process that was already running is moved only if its trigger needs that. */
static int pin_to_traced_cpus(struct recording *recording)
{
	struct numbers cpus = {};

	if (recording->session.count == recording->board.units.count ||
	    !(recording->subject.is_child || recording->needs_one_cpu))
		return 0;
	list_for_each(cpu, &recording->session)
		list_append(&cpus, cpu->unit->cpu);
	return subject_pin(&recording->subject, &cpus);
}

/* On the first CPU that can do it. Returns false if there is no clock to be had. */
static bool take_moment(struct recording *recording, struct moment *moment)
{
	bool has_timestamps = false;

	list_for_each(cpu, &recording->session) {
		if (!(cpu->image.reg[TRCCONFIGR] & CONFIGR_TS))
			continue;
		has_timestamps = true;
		if (!measure_moment(cpu, &recording->change, moment))
			return true;
	}
	if (has_timestamps)
		capture_warn(&recording->capture,
			     format("the capture has no clock: %s", error_text()));
	return false;
}

static void finish_clock(struct recording *recording, const struct moment *first)
{
	struct moment last;

	if (take_moment(recording, &last) && clock_between(first, &last, &recording->capture.clock))
		capture_warn(&recording->capture,
			     format("the capture has no clock: %s", error_text()));
}

/* With --tid the thread may belong to a process other than the subject. */
static int follow_subject(struct recording *recording)
{
	const struct setting *tid = request_find(&recording->job->request, OPT_TID);
	pid_t pid = recording->subject.pid;

	if (tid && pid)
		pid = process_of((pid_t)tid->number) ?: pid;
	return sideband_open(&recording->sideband, pid, &recording->capture);
}

static int begin_run(struct recording *recording, const char *condition)
{
	struct record_job *job = recording->job;
	struct session *session = &recording->session;

	if (apply_images(recording) || follow_subject(recording) ||
	    (condition && flight_arm(condition, &recording->change)))
		return FAILED;

	job->sink.keeps_end = job->stop_on;
	job->sink.threads = recording->capture.threads;
	recording->capture.clock.start = monotonic_time();
	if (session_start(session, &job->sink, !job->cpus, &recording->change) ||
	    session_describe(session) || pin_to_traced_cpus(recording))
		return FAILED;
	session_list_sources(session, &recording->capture);
	if (recording->subject.is_child)
		child_release(&recording->subject);
	return 0;
}

static void finish_history(struct recording *recording)
{
	struct sideband *sideband = &recording->sideband;
	struct strings problems;

	sideband_settle(sideband);
	problems = unreadable_programs();
	list_for_each(problem, &problems)
		capture_warn(&recording->capture, *problem);
	if (sideband->lost)
		capture_warn(
			&recording->capture,
			format("%llu records of threads, mappings and marks were lost, so some code may be missing",
			       sideband->lost));
}

static int trace_subject(struct recording *recording, const char *condition)
{
	const struct subject *subject = &recording->subject;
	struct session *session = &recording->session;
	struct capture *capture = &recording->capture;
	struct moment first;
	bool has_clock;
	size_t idle;
	int ret;

	hold_off_idle(recording);
	has_clock = take_moment(recording, &first);
	idle = recording->change.count;
	if (begin_run(recording, condition))
		return FAILED;
	ret = watch(recording);
	session_stop(session);
	if (subject->ending)
		note("%s %s", subject->name, subject->ending);
	if (ret || session_drain(session, &recording->folder))
		return folder_fail(&recording->folder);

	if (condition)
		flight_read(&capture->freeze);
	capture->ending = subject->ending;
	finish_history(recording);
	session_list_sources(session, capture);
	/* The probes of --stop-on must leave the kernel's text before it is read. */
	change_undo(&recording->change, idle);
	session_add_kernel(session, capture);
	session_close(session);
	if (has_clock)
		finish_clock(recording, &first);
	return capture_write(&recording->folder, capture);
}

/* The capture is whole and the board is as it was, so a new Ctrl-C may end a long decode. */
static int report_unless_interrupted(struct recording *recording)
{
	sigset_t interrupt;
	int ret;

	sigemptyset(&interrupt);
	sigaddset(&interrupt, SIGINT);
	/* Ignoring it for a moment discards the one that ended the run. */
	signal(SIGINT, signal(SIGINT, SIG_IGN));
	sigprocmask(SIG_UNBLOCK, &interrupt, NULL);
	ret = report_contents(&recording->session, &recording->capture, &recording->folder);
	sigprocmask(SIG_BLOCK, &interrupt, NULL);
	return ret;
}

static int find_subject(const struct record_job *job, struct subject *subject)
{
	*subject = (struct subject){ .description = "the whole system", .pidfd = -1 };
	if (job->argv)
		return child_launch(job->argv, subject);
	return job->pid ? subject_attach((pid_t)job->pid, subject) : 0;
}

static int find_and_trace(struct recording *recording)
{
	const struct record_job *job = recording->job;
	const char *condition = NULL;
	int ret;

	ret = find_subject(job, &recording->subject) ?: locate_in_subject(recording);
	if (!ret && job->stop_on)
		ret = flight_condition(recording, &condition);
	recording->capture.subject = recording->subject.description;
	recording->capture.freeze.awaited = job->stop_on;
	ret = ret ?: plan_images(recording);
	return ret ?: trace_subject(recording, condition);
}

int record(struct record_job *job)
{
	struct recording recording = { job };
	struct subject *subject = &recording.subject;
	struct units units;
	int ret;

	ret = board_open_to_change(&recording.board) ?:
		      choose_units(&recording.board, job->cpus, USABLE_UNITS, &units);
	if (ret)
		return ret;
	board_link(&recording.board);
	job->sink.may_stream = true;
	if (session_plan(&recording.board, &units, &job->sink, &recording.session) ||
	    (job->stop_on && flight_check_driver(&recording.session)))
		return FAILED;

	change_begin(&recording.change);
	ret = capture_reserve(job->dir, &recording.folder) ?: find_and_trace(&recording);
	change_undo(&recording.change, 0);
	if (ret)
		capture_abandon(&recording.folder);
	else
		ret = report_unless_interrupted(&recording);

	/* A command that has begun is never killed for a fault of ours. */
	if (subject->is_released && !subject->ending) {
		await_command(subject);
		note("%s %s", subject->name, subject->ending);
	}
	subject_leave(subject);
	return ret;
}
