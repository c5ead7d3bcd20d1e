// SPDX-License-Identifier: GPL-2.0
/*
 * --keep: records again after each freeze. Every later capture is made by a process of its own, as
 * if by --pid, since a recording holds its files, perf events and memory until its process exits.
 */
#include <poll.h>
#include <signal.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "recording.h"

/* A recorder's exit status. */
enum outcome { FROZE, HAS_FAILED, NOTHING_CAME };

static const char *folder_for(const struct record_job *job, u64 number)
{
	return format("%s/%llu", job->dir, number);
}

const char *keep_reserve(const struct record_job *job, bool *is_new)
{
	*is_new = !mkdir(job->dir, 0700);
	if (!*is_new && errno != EEXIST) {
		error_set("cannot create %s: %m; choose another folder with -o", job->dir);
		return NULL;
	}
	for (u64 number = 1; number <= job->keep; number++) {
		if (!access(folder_for(job, number), F_OK)) {
			error_set("%s already exists; remove it, or choose another folder with -o",
				  folder_for(job, number));
			return NULL;
		}
	}
	return folder_for(job, 1);
}

static bool has_ended(const struct target *target)
{
	return target->ending ||
	       poll(&(struct pollfd){ .fd = target->pidfd, .events = POLLIN }, 1, 0) > 0;
}

static enum outcome record_again(struct record_job *job, const struct target *target)
{
	struct recording recording = { .job = job, .target = *target, .is_repeat = true };

	prctl(PR_SET_PDEATHSIG, SIGTERM);
	recording.target.is_child = false;
	if (!record_once(&recording))
		return recording.capture.freeze.cause ? FROZE : NOTHING_CAME;
	/* It may end while the run is being set up. */
	if (!recording.capture.freeze.cause && has_ended(target))
		return NOTHING_CAME;
	note("%s", error_text());
	return HAS_FAILED;
}

/* Signals go on to a command, whose end then ends the recorder; or else to the recorder itself. */
static enum outcome await_recorder(pid_t pid, struct target *target, bool *is_interrupted)
{
	int signals __close_fd = open_signals();
	int recorder __close_fd = pidfd_open(pid, 0);
	struct pollfd fds[] = { { .fd = recorder, .events = POLLIN },
				{ .fd = signals, .events = POLLIN } };
	int status = 0;

	while (recorder >= 0 && !fds[0].revents) {
		if (poll(fds, ARRAY_SIZE(fds), -1) > 0 && fds[1].revents &&
		    take_signal(signals, target)) {
			*is_interrupted = true;
			kill(pid, SIGTERM);
		}
	}
	waitpid(pid, &status, 0);
	/* Ctrl-C can kill it only once its capture is whole, as it decodes that. */
	if (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT) {
		*is_interrupted = true;
		return FROZE;
	}
	return WIFEXITED(status) ? WEXITSTATUS(status) : HAS_FAILED;
}

int keep_more(const struct record_job *job, struct recording *first)
{
	u64 deadline = job->duration ? first->capture.clock.start + job->duration : ~0ULL;
	struct target *target = &first->target;
	enum outcome outcome = FROZE;
	bool is_interrupted = false;
	u64 kept = 1;

	while (kept < job->keep && outcome == FROZE && !is_interrupted && !has_ended(target)) {
		struct record_job next = *job;
		u64 now = monotonic_time();
		pid_t pid;

		if (now >= deadline)
			break;
		next.dir = folder_for(job, kept + 1);
		next.duration = job->duration ? deadline - now : 0;
		note("recording again, into %s", next.dir);
		pid = fork();
		if (pid < 0)
			return fail("cannot record again: %m");
		if (!pid)
			_exit(record_again(&next, target));
		outcome = await_recorder(pid, target, &is_interrupted);
		kept += outcome == FROZE;
	}

	if (target->is_child && !target->ending && monotonic_time() >= deadline)
		child_signal(target, SIGTERM, false);
	if (outcome == HAS_FAILED)
		return fail("stopped after %s of %llu", counted(kept, "capture", "captures"),
			    job->keep);
	note("%s holds %s of %llu", job->dir, counted(kept, "capture", "captures"), job->keep);
	return 0;
}
