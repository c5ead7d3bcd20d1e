// SPDX-License-Identifier: GPL-2.0
/* Ends every boot of the debug kernel, with what no single case can be asked. */
#include "lib/board-test.h"

#define KMEMLEAK DEBUGFS "/kmemleak"

/* It stops at its first report, even one in a case that is excused. */
CASE(lockdep_is_still_watching)
{
	SKIP_UNLESS(!access("/proc/lockdep_stats", F_OK), "needs lockdep");
	EXPECT_EQ(1, number_after(sh("cat /proc/lockdep_stats"), "debug_locks:"));
}

/*
 * The CoreSight core drops the nodes that it has gathered for a path if the source's module is
 * unloading; were a run's path to leak, its head would still show. It also never frees the names
 * of links and sinks, whose modules one case unloads.
 */
static bool is_the_cores_own(const char *leak)
{
	return strstr(leak, " _coresight_build_path+") ||
	       strstr(leak, " coresight_alloc_device_name+");
}

static const char *leaks_in(const char *report)
{
	const char *leaks = "";

	while (*report) {
		const char *end = strstr(report + 1, "unreferenced object") ?: strchr(report, 0);
		const char *leak = format("%.*s", (int)(end - report), report);

		if (!is_the_cores_own(leak))
			leaks = format("%s%s", leaks, leak);
		report = end;
	}
	return escape(leaks, "");
}

/* kmemleak reports only what is five seconds old, and the same in two scans. */
CASE(nothing_has_leaked)
{
	SKIP_UNLESS(!access(KMEMLEAK, F_OK), "needs kmemleak");
	load_driver(OURS);
	sh("echo scan > " KMEMLEAK "; sleep 5; echo scan > " KMEMLEAK);
	EXPECT_STREQ("", leaks_in(sh("cat " KMEMLEAK)));
}

TEST_HARNESS_MAIN
