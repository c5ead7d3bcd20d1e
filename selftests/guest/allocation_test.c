// SPDX-License-Identifier: GPL-2.0
/* Loads the module again and again, each time with the next of its allocations failing. */
#include <fcntl.h>
#include <sys/syscall.h>

#include "lib/board-test.h"

#define FAIL_NTH "/proc/thread-self/fail-nth"

/* Loads @module with allocation @nth failing. Returns false if there were not that many. */
static bool load_failing(int module, int nth, int *error)
{
	int countdown __close_fd = open(FAIL_NTH, O_RDWR | O_CLOEXEC);
	char left[16] = "";

	dprintf(countdown, "%d", nth);
	*error = syscall(SYS_finit_module, module, "", 0) ? errno : 0;
	if (pread(countdown, left, sizeof(left) - 1, 0) < 0 || write(countdown, "0", 1) < 0)
		fail_case("cannot use " FAIL_NTH ": %m");
	return same(left, "0\n");
}

TEST_F_TIMEOUT(board, any_allocation_in_probe_may_fail, 4 * CASE_TIMEOUT)
{
	int module __close_fd = open(sh("/sbin/modinfo -n " OURS), O_RDONLY | O_CLOEXEC);
	int nth = 1, refused = 0, without_unit = 0, error;

	SKIP_UNLESS(!access(FAIL_NTH, F_OK), "needs fault injection");
	sh("cd " DEBUGFS "; echo 0 > failslab/verbose; echo N > failslab/ignore-gfp-wait\n"
	   "echo 0 > fail_page_alloc/verbose");
	/* A second unit would only repeat the steps of the first. */
	load_driver(NULL);
	for (int cpu = 1; cpu < cpu_count(); cpu++)
		set_online(cpu, false);

	for (; load_failing(module, nth, &error); nth++) {
		refused += !!error;
		without_unit += !error && access(unit_file(0, "mode"), F_OK);
		if (!error)
			ASSERT_EQ(0, syscall(SYS_delete_module, "coresight_etmx", 0));
		ASSERT_STREQ("", kernel_reports(BUT_FAILED_ALLOCATIONS))
		TH_LOG("at allocation %d", nth);
	}
	TH_LOG("of %d allocations, %d failed the load and %d the unit's probe", nth - 1, refused,
	       without_unit);
	EXPECT_LT(10, refused);
	EXPECT_LT(100, without_unit);

	ASSERT_EQ(0, error);
	EXPECT_EQ(FIB_15_CALLS, count_lines(record("-C 0 --user", "fib 15"), "fib"));
}

TEST_HARNESS_MAIN
