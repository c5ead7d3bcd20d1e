// SPDX-License-Identifier: GPL-2.0
/* A board after `make install`. */
#include "lib/board-test.h"

/* The virtual board has no udev, so this does as udev does at boot. */
#define EACH_DEVICE "$(sed -n 's/^MODALIAS=//p' /sys/bus/*/devices/*et[me]*/uevent | sort -u)"
#define MODPROBE    "/usr/sbin/modprobe --all --quiet --use-blacklist "

CASE(ours_loads_by_its_alias_in_place_of_mainlines_and_records)
{
	load_driver(NULL);
	/* Both would load, but for the rule. */
	EXPECT_HAS(run(MODPROBE "--config /dev/null --show-depends " EACH_DEVICE).out, MAINLINE);
	EXPECT_LACKS(run(MODPROBE "--show-depends " EACH_DEVICE).out, MAINLINE);

	run(MODPROBE EACH_DEVICE);
	EXPECT_STREQ("/sys/module/coresight_etmx", sh("echo /sys/module/coresight_etm*"));
	EXPECT_EQ(FIB_15_CALLS, count_lines(record("--user", "fib 15"), "fib"));
}

TEST_HARNESS_MAIN
