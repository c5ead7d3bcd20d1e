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

/* What udev's rule runs for a unit, whose first `compatible` the rule must name. */
static const char *after_udev_rule(void)
{
	const char *rules = "/lib/udev/rules.d/81-coresight-etmx.rules";
	const char *kind =
		sh("sed -n s/^OF_COMPATIBLE_0=//p /sys/bus/amba/devices/*.etm/uevent | uniq");

	sh("grep '==\"%s.*=\"" MAINLINE "\"' %s", kind, rules);
	sh("%s",
	   sh("sed -n 's/$env{.MAINLINE}/" MAINLINE "/; s/.*RUN+=\"\\(.*\\)\"/\\1/p' %s", rules));
	return sh("cd /sys/module; echo coresight_etm*");
}

CASE(mainlines_loads_where_ours_is_missing_or_fails)
{
	const char *module = sh("/usr/sbin/modinfo -n " OURS);

	self->baseline.excused = true;
	load_driver(NULL);
	EXPECT_STREQ("coresight_etmx", after_udev_rule());

	load_driver(NULL);
	sh("mv %s ours.ko", module);
	EXPECT_STREQ("coresight_etm4x", after_udev_rule());

	load_driver(NULL);
	write_file(module, "not a module");
	EXPECT_STREQ("coresight_etm4x", after_udev_rule());
	sh("mv ours.ko %s", module);
}

TEST_HARNESS_MAIN
