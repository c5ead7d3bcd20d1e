// SPDX-License-Identifier: GPL-2.0
/* Every way from a CPU to a buffer. It runs on each board. */
#include "lib/board-test.h"

CASE(fib_decodes_exactly_on_each_cpu_through_each_sink)
{
	struct strings sinks = find_files("/dev/*et[bfr][0-9]");
	int captures = 0;

	for (int cpu = 0; cpu < cpu_count(); cpu++) {
		const char *paths = sh("etmctl list -C %d", cpu);

		list_for_each(device, &sinks) {
			const char *sink = basename(*device);
			bool small = starts_with(sink, "etb");
			const char *calls;

			if (!strstr(paths, sink))
				continue;
			calls = record(format("-C %d --sink %s %s", cpu, sink,
					      small ? "--user --range fib" : "--user"),
				       "fib 15");
			EXPECT_EQ(FIB_15_CALLS, count_lines(calls, "fib"))
			TH_LOG("on CPU %d, through %s", cpu, sink);
			sh("test -s capture/%s.bin", sink);
			captures++;
		}
	}
	EXPECT_LE(cpu_count(), captures);
}

CASE(a_wrapped_buffer_keeps_the_end_and_says_so)
{
	const char *sink = has_device("etb0") ? "" : "--buffer-size 32K";
	struct result result =
		run("etmctl record -C 0 %s --user --range fib -o capture -- ./workload fib 22",
		    sink);

	EXPECT_HAS(result.err, "filled up");
	result = run("etmctl decode --format calls capture");
	EXPECT_HAS(result.err, "the beginning is lost");
	EXPECT_LT(1000, count_lines(result.out, "fib"));
	EXPECT_GT(57313, count_lines(result.out, "fib"));
}

TEST_HARNESS_MAIN
