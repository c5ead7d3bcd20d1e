/* SPDX-License-Identifier: GPL-2.0 */
/* What the decoder's benchmarks share: timing a command, and a row of results. */
#ifndef SELFTESTS_MEASURE_H
#define SELFTESTS_MEASURE_H

#include "capture/capture.h"
#include "lib/shell.h"

struct cost {
	/* By the wall clock, and on all CPUs. */
	double seconds;
	double cpu_seconds;
	double megabytes;
};

/* Its output goes to the file "output". */
struct cost run_once(const char *command);
/* That of the quickest of several runs on @dir. */
struct cost cost_of(const char *command, const char *dir);
void print_row(const char *what, const char *against, double ours, double baseline,
	       const char *target);
struct capture *open_capture(const char *dir);

#endif
