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

/* kmemleak reports only what is five seconds old, and the same in two scans. */
CASE(nothing_has_leaked)
{
	SKIP_UNLESS(!access(KMEMLEAK, F_OK), "needs kmemleak");
	load_driver(OURS);
	sh("echo scan > " KMEMLEAK "; sleep 5; echo scan > " KMEMLEAK);
	EXPECT_STREQ("", sh("head -n 200 " KMEMLEAK));
}

TEST_HARNESS_MAIN
