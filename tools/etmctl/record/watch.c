// SPDX-License-Identifier: GPL-2.0
#include <poll.h>
#include <sys/signalfd.h>

#include "recording.h"

#define NS_PER_MS (NS_PER_SECOND / 1000)
#define TICK	  (250 * NS_PER_MS)

/* Places among the descriptors. The rings' come after these. */
enum { SIGNALS, SUBJECT, FROZEN };

struct watcher {
	struct recording *recording;
	LIST(struct pollfd) fds;
	/* ~0 for none. */
	u64 deadline;
	u64 next_tick;
	/* How much of the history the folder has. */
	size_t deeds_saved;
	bool shows_progress;
	bool streams;
};

static int open_signals(void)
{
	sigset_t signals = ending_signals();

	return signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
}

/* Returns true if the signal is for etmctl to act on. A command gets it instead. */
static bool take_signal(int fd, struct subject *subject)
{
	struct signalfd_siginfo info;

	if (read(fd, &info, sizeof(info)) < 0 || info.ssi_signo == SIGPIPE)
		return false;
	/* A terminal signals the command itself. */
	if (subject->is_child)
		child_signal(subject, (int)info.ssi_signo, info.ssi_code == SI_KERNEL);
	return !subject->is_child;
}

void await_command(struct subject *subject)
{
	int signals __close_fd = open_signals();
	struct pollfd fds[] = {
		[SIGNALS] = { signals, POLLIN }, [SUBJECT] = { subject->pidfd, POLLIN }
	};

	if (!subject->was_signalled && poll(&fds[SUBJECT], 1, 0) == 0)
		note("tracing is over; waiting for %s to end", subject->name);
	while (!fds[SUBJECT].revents)
		if (poll(fds, ARRAY_SIZE(fds), -1) > 0 && fds[SIGNALS].revents)
			take_signal(signals, subject);
	child_reap(subject);
}

static void show_progress(const struct recording *recording, u64 now)
{
	u64 streamed = 0;

	list_for_each(cpu, &recording->session)
		streamed += cpu->trbe ? cpu->trbe->saved : 0;
	fprintf(stderr, "\retmctl: recording for %.1f s",
		(double)(now - recording->capture.clock.start) / NS_PER_SECOND);
	if (streamed)
		fprintf(stderr, ", %.1f MB saved", (double)streamed / 1e6);
	if (recording->sideband.marks)
		fprintf(stderr, ", %llu marks", recording->sideband.marks);
}

/* Streamed trace outlasts a kill, and is of use only with its description. */
static int checkpoint(struct watcher *watcher)
{
	struct recording *recording = watcher->recording;

	sideband_settle(&recording->sideband);
	if (watcher->deeds_saved == recording->capture.history.deeds.count)
		return 0;
	watcher->deeds_saved = recording->capture.history.deeds.count;
	return capture_checkpoint(&recording->folder, &recording->capture);
}

static int keep_up(struct watcher *watcher, u64 now)
{
	struct recording *recording = watcher->recording;

	if (watcher->streams && now >= watcher->next_tick && checkpoint(watcher))
		return FAILED;
	list_for_each(cpu, &recording->session)
		if (watcher->streams && cpu->trbe && trbe_save(cpu, &recording->folder))
			return FAILED;

	if (now >= watcher->next_tick) {
		if (watcher->shows_progress)
			show_progress(recording, now);
		watcher->next_tick = now + TICK;
	}
	return 0;
}

/* With nothing to show or save, etmctl sleeps, and so stays out of the trace. */
static int timeout_ms(const struct watcher *watcher, u64 now)
{
	u64 wake = watcher->deadline;

	if (watcher->shows_progress || watcher->streams)
		wake = min_t(u64, wake, watcher->next_tick);
	if (wake == ~0ULL)
		return -1;
	return wake > now ? (int)min_t(u64, (wake - now - 1) / NS_PER_MS + 1, INT32_MAX) : 0;
}

static bool is_over(struct watcher *watcher, u64 now)
{
	struct recording *recording = watcher->recording;
	struct subject *subject = &recording->subject;
	const struct pollfd *fds = watcher->fds.at;

	if (fds[SUBJECT].revents && subject->is_child)
		child_reap(subject);
	else if (fds[SUBJECT].revents)
		subject->ending = "ended";
	if (fds[FROZEN].fd >= 0 && flight_is_frozen(fds[FROZEN].fd, &recording->capture.freeze))
		return true;
	if (subject->ending || (fds[SIGNALS].revents && take_signal(fds[SIGNALS].fd, subject)))
		return true;

	if (now >= watcher->deadline && subject->is_child)
		child_signal(subject, SIGTERM, false);
	return now >= watcher->deadline;
}

static int watch_until_over(struct watcher *watcher)
{
	u64 now = monotonic_time();

	while (!is_over(watcher, now)) {
		bool has_more = sideband_read(&watcher->recording->sideband);

		if (keep_up(watcher, now))
			return FAILED;
		if (poll(watcher->fds.at, watcher->fds.count,
			 has_more ? 0 : timeout_ms(watcher, monotonic_time())) < 0 &&
		    errno != EINTR)
			return fail("cannot wait for the run to end: %m");

		/* An event whose thread has ended would never let poll() sleep again. */
		for (size_t i = FROZEN + 1; i < watcher->fds.count; i++)
			if (watcher->fds.at[i].revents & POLLHUP)
				watcher->fds.at[i].fd = -1;
		now = monotonic_time();
	}
	return 0;
}

int watch(struct recording *recording)
{
	const struct record_job *job = recording->job;
	int signals __close_fd = open_signals();
	int frozen __close_fd = job->stop_on ? flight_open() : -1;
	struct watcher watcher = {
		recording,
		.deadline = job->duration ? monotonic_time() + job->duration : ~0ULL,
		.deeds_saved = SIZE_MAX,
		.shows_progress = !job->argv && isatty(STDERR_FILENO),
	};
	int ret;

	list_append(&watcher.fds, (struct pollfd){ signals, POLLIN });
	list_append(&watcher.fds, (struct pollfd){ recording->subject.pidfd, POLLIN });
	list_append(&watcher.fds, (struct pollfd){ frozen, POLLPRI });
	list_for_each(ring, &recording->sideband.rings)
		list_append(&watcher.fds, (struct pollfd){ ring->fd, POLLIN });
	list_for_each(cpu, &recording->session) {
		if (cpu->trbe && !cpu->trbe->keeps_end) {
			list_append(&watcher.fds, (struct pollfd){ cpu->trbe->ring.fd, POLLIN });
			watcher.streams = true;
		}
	}

	if (!job->argv)
		note("recording %s; Ctrl-C ends it", recording->subject.description);
	ret = watch_until_over(&watcher);
	if (watcher.shows_progress)
		fputc('\n', stderr);
	return ret;
}
