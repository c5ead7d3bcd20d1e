// SPDX-License-Identifier: GPL-2.0
/* `record` from start to finish: finds the target, plans, runs, and saves the capture. */
#include <fcntl.h>
#include <signal.h>

#include "config/back-end.h"
#include "recording.h"

static void survey_process(struct recording *recording)
{
	const struct target *target = &recording->target;
	struct mapped_files *files = &recording->files;
	struct scope *scope = &recording->scope;
	const char *executable = executable_of(target->pid);
	struct areas areas = areas_of(target->pid);

	scope->space = (struct space){};
	list_for_each(area, &areas) {
		struct mapped_file *file = area_file(files, target->pid, area, monotonic_time());
		u64 bias;
		struct program *program = area_program(files, file, area, &bias);

		if (!program)
			continue;
		space_add_program(&scope->space, program, bias);
		if (executable && same(area->path, executable))
			scope->program = program;
		else if (scope->may_load_more && area_is_file(area))
			scope->loader = area->path;
	}
}

/* A library has no addresses until it is loaded, so the command may have to run that far. */
static int locate_in_target(struct recording *recording)
{
	const struct etmx_caps *caps = &recording->session.at[0].unit->caps;
	struct request *request = &recording->job->request;
	struct target *target = &recording->target;
	struct scope *scope = &recording->scope;
	int ret;

	scope->may_load_more = target->is_child;
	scope->allows_obstacles = window_may_be_wide(request);
	if (target->pid)
		survey_process(recording);
	ret = request_locate(request, caps, scope);
	if (ret || !scope->awaited.count)
		return ret;

	capture_warn(&recording->capture,
		     format("trace begins once %s is loaded", scope->awaited.at[0]));
	if (child_load(target, &scope->awaited))
		return FAILED;
	scope->may_load_more = false;
	survey_process(recording);
	return request_locate(request, caps, scope);
}

static int apply_images(struct recording *recording)
{
	list_for_each(cpu, &recording->session) {
		unit_warn_if_silent(cpu->unit, &cpu->image);
		if (change_image(&recording->change, cpu->unit, &cpu->image, false))
			return FAILED;
	}
	return 0;
}

/* It lasts while the file is open, which is until etmctl exits. */
static void hold_off_idle(const struct recording *recording)
{
	const char *at_risk = recording->flight.trigger.count ? "the CTIs' settings" : NULL;
	const __s32 no_latency = 0;
	int fd;

	list_for_each(cpu, &recording->session)
		at_risk = sink_ops_of(cpu)->at_risk(cpu, recording->target.pid) ?: at_risk;
	if (!at_risk)
		return;

	fd = open("/dev/cpu_dma_latency", O_WRONLY | O_CLOEXEC);
	if (fd < 0 || write(fd, &no_latency, sizeof(no_latency)) < 0)
		note("warning: a power-down will end the trace, and deep idle cannot be held off: %m");
	else
		note("keeping the CPUs out of deep idle, because %s would not survive a power-down",
		     at_risk);
}

/*
 * The scheduler's code is patched while any task has a perf event, and for a second afterwards.
 * One of our own, open until etmctl exits, keeps it the same from the run until it is copied.
 */
static int hold_scheduler_code(void)
{
	struct perf_event_attr attr = { .disabled = 1 };

	return sideband_open_event(&attr, 0, -1) < 0 ? FAILED : 0;
}

/* A process that was already running is moved only if its trigger needs that. */
static int pin_to_traced_cpus(struct recording *recording)
{
	struct numbers cpus = {};

	if (recording->session.count == recording->board.units.count ||
	    !(recording->target.is_child || recording->needs_one_cpu))
		return 0;
	list_for_each(cpu, &recording->session)
		list_append(&cpus, cpu->unit->cpu);
	return target_pin(&recording->target, &cpus);
}

/* On the first CPU that can do it. Returns false if there is no clock to be had. */
static bool sample_clock(struct recording *recording, struct clock_sample *sample)
{
	bool has_timestamps = false;

	list_for_each(cpu, &recording->session) {
		if (!image_has_feature(&cpu->unit->caps, &cpu->image, OPT_TIMESTAMPS))
			continue;
		has_timestamps = true;
		if (!clock_measure(cpu, sample))
			return true;
	}
	if (has_timestamps)
		capture_warn(&recording->capture,
			     format("the capture has no clock: %s", error_text()));
	return false;
}

static void finish_clock(struct recording *recording, const struct clock_sample *first)
{
	struct clock_sample last;

	if (sample_clock(recording, &last) &&
	    clock_between(first, &last, &recording->capture.clock))
		capture_warn(&recording->capture,
			     format("the capture has no clock: %s", error_text()));
}

/* With --tid the thread may belong to a process other than the target. */
static int follow_target(struct recording *recording)
{
	const struct setting *tid = request_find(&recording->job->request, OPT_TID);
	pid_t pid = recording->target.pid;

	if (tid && pid)
		pid = process_of((pid_t)tid->number) ?: pid;
	recording->sideband = (struct sideband){
		.capture = &recording->capture,
		.files = &recording->files,
		.follows_command = recording->target.is_child && pid == recording->target.pid,
		.wants_switches = recording->follows_switches,
	};
	if (session_traces_kernel(&recording->session)) {
		recording->sideband.kernel_code = alloc(sizeof(struct loadable_code));
		loadable_scan(recording->sideband.kernel_code);
	}
	list_for_each(cpu, &recording->session)
		recording->sideband.shares_trace |= !sink_ops_of(cpu)->keeps_to_threads;
	if (sideband_open(&recording->sideband, pid))
		return FAILED;
	/* For the children that it has had since the first capture began. */
	if (recording->is_repeat && pid)
		sideband_rescan(&recording->sideband);
	return 0;
}

static int begin_run(struct recording *recording)
{
	struct record_job *job = recording->job;
	struct session *session = &recording->session;
	bool has_trigger = recording->flight.trigger.count;

	if (apply_images(recording) || follow_target(recording) ||
	    (session_traces_kernel(session) && hold_scheduler_code()) ||
	    (has_trigger && cross_trigger_arm(recording)))
		return FAILED;

	job->sink.keeps_end = job_awaits_freeze(job);
	job->sink.threads = recording->capture.threads;
	recording->capture.clock.start = monotonic_time();
	/* Armed any sooner, the driver could freeze a running target before there is any trace. */
	if (session_start(session, &job->sink, !job->cpus, &recording->change) ||
	    (job_awaits_freeze(job) && !has_trigger && flight_arm(recording)) ||
	    session_describe(session) || pin_to_traced_cpus(recording) ||
	    (recording->whole && whole_start(recording)))
		return FAILED;
	session_list_sources(session, &recording->capture);
	if (recording->target.is_child)
		child_release(&recording->target);
	return 0;
}

static void finish_history(struct recording *recording)
{
	struct sideband *sideband = &recording->sideband;

	sideband_finish(sideband);
	journal_recall(&recording->folder, &recording->capture);
	list_for_each(problem, &recording->files.problems)
		capture_warn(&recording->capture, *problem);
	if (sideband->lost)
		capture_warn(
			&recording->capture,
			format("%llu records of threads, mappings and marks were lost, so some code may be missing",
			       sideband->lost));
}

static bool is_unwanted(const struct recording *recording)
{
	return recording->is_repeat && !recording->capture.freeze.cause;
}

static int trace_target(struct recording *recording)
{
	const struct target *target = &recording->target;
	struct session *session = &recording->session;
	struct capture *capture = &recording->capture;
	struct clock_sample first;
	bool has_clock;
	size_t idle;

	hold_off_idle(recording);
	has_clock = sample_clock(recording, &first);
	threads_check(recording, has_clock);
	idle = recording->change.count;
	if (begin_run(recording))
		return FAILED;
	if (watch(recording))
		capture_warn(capture, format("the trace ends early: %s", error_text()));
	if (recording->whole)
		whole_stop(recording);
	session_finish(session, capture, &recording->folder);
	if (recording->whole)
		whole_release(recording->whole);
	if (target->ending && !recording->is_repeat)
		note("%s %s", target->name, target->ending);

	if (recording->flight.trigger.count)
		cross_trigger_read(recording);
	else if (job_awaits_freeze(recording->job))
		flight_read(&capture->freeze);
	capture->ending = target->ending;
	finish_history(recording);
	window_check(recording);
	/* The probes of --stop-on must leave the kernel's text before it is read. */
	change_undo(&recording->change, idle);
	session_close(session);
	if (is_unwanted(recording)) {
		folder_remove(&recording->folder);
		return 0;
	}
	/* A sink that could not be read still has its trace, which a trial run would replace. */
	if (has_clock && !session->unread)
		finish_clock(recording, &first);
	session->loadable_code = recording->sideband.kernel_code;
	return session_save(session, capture, &recording->folder);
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

static int find_target(const struct record_job *job, struct target *target)
{
	*target = (struct target){ .description = "the whole system", .pidfd = -1 };
	if (!proc_is_ours())
		return fail(
			"/proc belongs to another PID namespace; mount this one's, as 'unshare --mount-proc' does");
	if (job->argv)
		return child_launch(job->argv, target);
	return job->pid ? target_attach((pid_t)job->pid, target) : 0;
}

static int find_and_trace(struct recording *recording)
{
	const struct record_job *job = recording->job;
	int ret;

	ret = recording->is_repeat ? 0 : find_target(job, &recording->target);
	ret = ret ?: locate_in_target(recording);
	if (!ret && job_awaits_freeze(job))
		ret = flight_plan(recording);
	recording->capture.target = recording->target.description;
	ret = ret ?: threads_plan(recording);
	ret = ret ?: window_plan(recording);
	ret = ret ?: plan_images(recording);
	if (!ret && job->sink.is_whole)
		ret = whole_prepare(recording);
	ret = ret ?: trace_target(recording);
	if (recording->whole)
		whole_release(recording->whole);
	return ret;
}

int record_once(struct recording *recording)
{
	struct record_job *job = recording->job;
	int ret;

	job->sink.may_stream = true;
	ret = session_plan(&recording->board, job->cpus, &job->sink, &recording->session);
	if (ret || (job_awaits_freeze(job) && flight_check_driver(&recording->session)))
		return ret ?: FAILED;

	change_begin(&recording->change);
	recording->files.folder = &recording->folder;
	ret = session_reserve(&recording->session, job->dir, &recording->folder) ?:
		      find_and_trace(recording);
	change_undo(&recording->change, 0);
	if (ret)
		capture_abandon(&recording->folder);
	else if (!is_unwanted(recording))
		ret = report_unless_interrupted(recording);
	return ret;
}

int record(const struct record_job *job)
{
	struct record_job first = *job;
	struct recording recording = { .job = &first };
	struct target *target = &recording.target;
	bool has_new_folder = false;
	int ret;

	if (job->keep) {
		first.dir = keep_reserve(job, &has_new_folder);
		if (!first.dir)
			return FAILED;
	}
	ret = record_once(&recording);
	/* Unless the capture was begun, it is empty. */
	if (ret && has_new_folder)
		rmdir(job->dir);
	if (!ret && job->keep && recording.capture.freeze.cause)
		ret = keep_more(job, &recording);

	/* A command that has begun is never killed for a fault of ours. */
	if (target->is_released && !target->ending) {
		await_command(target);
		note("%s %s", target->name, target->ending);
	}
	target_leave(target);
	return ret;
}
