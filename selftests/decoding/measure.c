// SPDX-License-Identifier: GPL-2.0
/* Times whole processes. */
#include <sys/resource.h>
#include <sys/wait.h>

#include "measure.h"

/* A command is repeated until it has had this long, and its best time counts. */
#define ENOUGH_SECONDS 4
#define MAX_RUNS       25

static double seconds_in(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

/* No shell is in between, so that only the command is timed. */
struct cost run_once(const char *command)
{
	struct strings words = split(command, " ");
	struct rusage usage;
	u64 began;
	int status;
	pid_t child;

	list_append(&words, NULL);
	unlink("output");
	fflush(stdout);
	began = monotonic_time();
	child = fork();
	if (child == 0) {
		if (freopen("output", "w", stdout) && freopen("errors", "w", stderr))
			execvp(words.at[0], (char *const *)words.at);
		_exit(127);
	}
	if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status)
		fail_case("'%s' failed: %s", command, sh("tail -n 3 errors"));
	return (struct cost){
		.seconds = (double)(monotonic_time() - began) / NS_PER_SECOND,
		.cpu_seconds = seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime),
		.megabytes = (double)usage.ru_maxrss * 1024 / 1e6,
	};
}

struct cost cost_of(const char *command, const char *dir)
{
	struct cost best = {};
	double spent = 0;

	for (int runs = 0; runs < MAX_RUNS && spent < ENOUGH_SECONDS; runs++) {
		struct cost cost = run_once(format("%s %s", command, dir));

		spent += cost.seconds;
		if (!runs || cost.seconds < best.seconds)
			best = cost;
	}
	return best;
}

void print_row(const char *what, const char *against, double ours, double baseline,
	       const char *target)
{
	printf("%-28s %-20s %8.3f %9.3f %6.1fx  %s\n", what, against, ours, baseline,
	       baseline / ours, target);
}

struct capture *open_capture(const char *dir)
{
	struct capture *capture = alloc(sizeof(*capture));

	if (capture_read(dir, capture))
		fail_case("%s", error_text());
	return capture;
}
