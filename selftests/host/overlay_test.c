// SPDX-License-Identifier: GPL-2.0
/* Bringing up a board whose device tree has no trace hardware. */
#include "lib/host-test.h"

#define FIB_15_CALLS 1973

CASE(the_template_makes_a_bare_board_trace_on_each_cpu)
{
	const char *list;

	write_file(
		"script",
		"etmctl list\n"
		"for cpu in 0 1; do\n"
		"	etmctl record -C $cpu --user -o /mnt/cpu$cpu -- /usr/libexec/etmctl/workload fib 15 > /dev/null\n"
		"done\n");
	list = sh(
		"$TOP/tools/vboard/run --timeout 800 --board bare --overlay $TOP/dts/template.dtso --share . -- sh -e /mnt/script");

	EXPECT_HAS(list, "tmc_etf0");
	EXPECT_HAS(list, "tpiu0");
	for (int cpu = 0; cpu < 2; cpu++) {
		sh("test -s cpu%d/tmc_etr0.bin", cpu);
		EXPECT_EQ(FIB_15_CALLS,
			  count_lines(sh("etmctl decode --format calls cpu%d", cpu), "fib"));
	}
}

TEST_HARNESS_MAIN
