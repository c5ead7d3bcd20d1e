// SPDX-License-Identifier: GPL-2.0
/* Keeps up with a run, until something ends it. */
#include <poll.h>
#include <sys/resource.h>
#include <sys/signalfd.h>

#include "recording.h"

#define NS_PER_MS (NS_PER_SECOND / 1000)
#define TICK	  (250 * NS_PER_MS)

/* Places among the descriptors. The rings' come after these. */
enum { SIGNALS, TARGET, FROZEN, UEVENTS, RESUMES, DRAIN_DUE, FIRST_RING };

struct watcher {
	struct recording *recording;
	LIST(struct pollfd) fds;
	/* ~0 for none. */
	u64 deadline;
	u64 next_tick;
	bool shows_progress;
	bool streams;
};

int open_signals(void)
{
	sigset_t signals = ending_signals();

	return signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
}

bool take_signal(int fd, struct target *target)
{
	struct signalfd_siginfo info;

	if (read(fd, &info, sizeof(info)) < 0 || info.ssi_signo == SIGPIPE)
		return false;
	/* A terminal signals the command itself. */
	if (target->is_child)
		child_signal(target, (int)info.ssi_signo, info.ssi_code == SI_KERNEL);
	return !target->is_child;
}

void await_command(struct target *target)
{
	int signals __close_fd = open_signals();
	struct pollfd fds[] = {
		[SIGNALS] = { signals, POLLIN }, [TARGET] = { target->pidfd, POLLIN }
	};

	if (!target->was_signalled && poll(&fds[TARGET], 1, 0) == 0)
		note("tracing is over; waiting for %s to end", target->name);
	while (!fds[TARGET].revents)
		if (poll(fds, ARRAY_SIZE(fds), -1) > 0 && fds[SIGNALS].revents)
			take_signal(signals, target);
	child_reap(target);
}

static void show_progress(const struct recording *recording, u64 now)
{
	u64 streamed = session_streamed(&recording->session);

	fprintf(stderr, "\retmctl: recording for %.1f s",
		(double)(now - recording->capture.clock.start) / NS_PER_SECOND);
	if (streamed)
		fprintf(stderr, ", %.1f MB saved", (double)streamed / 1e6);
	if (recording->sideband.marks)
		fprintf(stderr, ", %llu marks", recording->sideband.marks);
}

static void checkpoint(struct recording *recording)
{
	sideband_settle(&recording->sideband);
	if (!journal_update(&recording->folder, &recording->capture))
		sideband_forget(&recording->sideband);
}

static void keep_up(struct watcher *watcher, u64 now)
{
	struct recording *recording = watcher->recording;

	if (watcher->streams && now >= watcher->next_tick)
		checkpoint(recording);
	list_for_each(cpu, &recording->session)
		if (sink_ops_of(cpu)->keep_up)
			sink_ops_of(cpu)->keep_up(cpu, &recording->folder);

	if (now >= watcher->next_tick) {
		if (watcher->shows_progress)
			show_progress(recording, now);
		watcher->next_tick = now + TICK;
	}
}

static void add_ring(struct watcher *watcher, const struct ring *ring)
{
	if (ring->page)
		list_append(&watcher->fds, (struct pollfd){ .fd = ring->fd, .events = POLLIN });
}

static void list_rings(struct watcher *watcher)
{
	const struct recording *recording = watcher->recording;

	watcher->fds.count = FIRST_RING;
	list_for_each(cpu, &recording->sideband.cpus) {
		add_ring(watcher, &cpu->all);
		add_ring(watcher, &cpu->command);
		add_ring(watcher, &cpu->switches);
	}
	list_for_each(cpu, &recording->session)
		if (cpu->ring)
			add_ring(watcher, cpu->ring);
}

static void follow_hotplug(struct watcher *watcher)
{
	const struct pollfd *fds = watcher->fds.at;
	struct loadable_code *kernel_code = watcher->recording->sideband.kernel_code;
	bool has_new_module = false;
	bool has_uevent = fds[UEVENTS].revents && take_uevents(fds[UEVENTS].fd, &has_new_module);
	bool has_resumed = fds[RESUMES].revents && take_resume(fds[RESUMES].fd);

	if (has_new_module && kernel_code)
		loadable_scan(kernel_code);
	if (!has_uevent && !has_resumed)
		return;
	follow_cpus(watcher->recording);
	list_rings(watcher);
}

/* With nothing to show, save or look at, etmctl sleeps, and so stays out of the trace. */
static int timeout_ms(const struct watcher *watcher, u64 now)
{
	u64 wake = min_t(u64, watcher->deadline,
			 generated_next_due(&watcher->recording->sideband.generated));

	if (watcher->shows_progress || watcher->streams || watcher->recording->flight.trigger.count)
		wake = min_t(u64, wake, watcher->next_tick);
	if (wake == ~0ULL)
		return -1;
	return wake > now ? (int)min_t(u64, (wake - now - 1) / NS_PER_MS + 1, INT32_MAX) : 0;
}

static bool is_over(struct watcher *watcher, u64 now)
{
	struct recording *recording = watcher->recording;
	struct target *target = &recording->target;
	const struct pollfd *fds = watcher->fds.at;

	if (fds[TARGET].revents && target->is_child)
		child_reap(target);
	else if (fds[TARGET].revents)
		target->ending = "ended";
	if (fds[FROZEN].fd >= 0 && flight_is_frozen(fds[FROZEN].fd, &recording->capture.freeze))
		return true;
	if (recording->flight.trigger.count && cross_trigger_has_fired(recording))
		return true;
	if (target->ending || (fds[SIGNALS].revents && take_signal(fds[SIGNALS].fd, target)))
		return true;

	if (now >= watcher->deadline && target->is_child)
		child_signal(target, SIGTERM, false);
	return now >= watcher->deadline;
}

static int watch_until_over(struct watcher *watcher)
{
	struct recording *recording = watcher->recording;
	u64 now = monotonic_time();

	do {
		bool has_more = sideband_read(&recording->sideband);

		keep_up(watcher, now);
		if (recording->folder.failure)
			break;
		if (whole_check_size(recording))
			return FAILED;
		if (poll(watcher->fds.at, watcher->fds.count,
			 has_more ? 0 : timeout_ms(watcher, monotonic_time())) < 0 &&
		    errno != EINTR)
			return fail("cannot wait for the run to end: %m");

		/* An event whose thread has ended would never let poll() sleep again. */
		for (size_t i = FIRST_RING; i < watcher->fds.count; i++)
			if (watcher->fds.at[i].revents & POLLHUP)
				watcher->fds.at[i].fd = -1;
		follow_hotplug(watcher);
		if (watcher->fds.at[DRAIN_DUE].revents && whole_drain(recording))
			return FAILED;
		now = monotonic_time();
	} while (!is_over(watcher, now));
	return 0;
}

int watch(struct recording *recording)
{
	const struct record_job *job = recording->job;
	int signals __close_fd = open_signals();
	int frozen __close_fd = job_awaits_freeze(job) && !recording->flight.trigger.count ?
					flight_open() :
					-1;
	int uevents __close_fd = open_uevents();
	int resumes __close_fd = open_resumes();
	struct watcher watcher = {
		.recording = recording,
		.deadline = job->duration ? monotonic_time() + job->duration : ~0ULL,
		.shows_progress = !job->argv && isatty(STDERR_FILENO),
	};
	int ret, niceness = getpriority(PRIO_PROCESS, 0);

	list_append(&watcher.fds, (struct pollfd){ .fd = signals, .events = POLLIN });
	list_append(&watcher.fds,
		    (struct pollfd){ .fd = recording->target.pidfd, .events = POLLIN });
	list_append(&watcher.fds, (struct pollfd){ .fd = frozen, .events = POLLPRI });
	list_append(&watcher.fds, (struct pollfd){ .fd = uevents, .events = POLLIN });
	list_append(&watcher.fds, (struct pollfd){ .fd = resumes, .events = POLLIN });
	list_append(&watcher.fds,
		    (struct pollfd){ .fd = recording->whole ? whole_fd(recording->whole) : -1,
				     .events = POLLIN });
	follow_cpus(recording);
	list_rings(&watcher);
	list_for_each(cpu, &recording->session)
		watcher.streams |= cpu->streams;

	if (!job->argv)
		note("recording %s; Ctrl-C ends it", recording->target.description);
	/* Whatever waits for etmctl may be lost: a TRBE's trace, or a program that is replaced. */
	setpriority(PRIO_PROCESS, 0, PRIO_MIN);
	ret = watch_until_over(&watcher);
	setpriority(PRIO_PROCESS, 0, niceness);
	follow_cpus(recording);
	if (!ret)
		check_runs_lasted(recording);
	if (watcher.shows_progress)
		fputc('\n', stderr);
	return ret;
}
