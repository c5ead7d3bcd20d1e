/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The fixture for suites that run on a board. Each case starts from a clean
 * board with our driver, and fails on any violation or kernel warning.
 */
#ifndef SELFTESTS_BOARD_TEST_H
#define SELFTESTS_BOARD_TEST_H

#include "board.h"
#include "test.h"

FIXTURE(board)
{
	struct baseline baseline;
};

FIXTURE_SETUP(board)
{
	board_prepare(&self->baseline);
}

FIXTURE_TEARDOWN_PARENT(board)
{
	EXPECT_STREQ("", board_finish(&self->baseline));
}

#define CASE(name) TEST_F_TIMEOUT(board, name, CASE_TIMEOUT)

#define NEEDS_MODEL()	   SKIP_UNLESS(on_model(), "needs the virtual board")
#define NEEDS_A53()	   SKIP_UNLESS(is_a53(0) && is_a53(1), "needs Cortex-A53s as CPUs 0 and 1")
#define NEEDS_ETM4()	   SKIP_UNLESS(!is_armv7(), "needs an ETMv4 or an ETE")
#define NEEDS_DEVICE(name) SKIP_UNLESS(has_device(name), "needs " name)
#define NEEDS_A_LARGE_SINK() \
	SKIP_UNLESS(has_device("tmc_etr0") || has_device("trbe0"), "needs an ETR or a TRBE")

/* A case that skips for its kernel's sake must be in that kernel's list, in selftests/kernels. */
#define NEEDS_RUNS_TO_OUTLAST_HOTPLUG() \
	SKIP_UNLESS(!going_offline_ends_a_run(), "this kernel ends a run when its CPU goes offline")
#define NEEDS_CONFIGURATIONS() \
	SKIP_UNLESS(has_configurations(), "this kernel has no named configurations")
#define NEEDS_PERF_OPTION(name) \
	SKIP_UNLESS(has_perf_option(name), "this kernel's cs_etm has no " name)

#define has_perf_option(name) (!access(PMU "/format/" name, F_OK))
#define is_linux_5_10()	      starts_with(sh("uname -r"), "5.10.")
#define has_configurations()  (!access("/sys/kernel/config/cs-syscfg", F_OK))

#define FIB_15_CALLS 1973

/* Waits until a record in the background, with its messages in `log`, has begun. */
#define BEGUN "until grep -qs Ctrl-C log; do kill -0 $!; sleep 0.1; done; "

/* mode with only user code, and the start/stop logic started or stopped. */
#define USER_STARTED "mode=48000000"
#define USER_STOPPED "mode=40000000"

#endif
