// SPDX-License-Identifier: GPL-2.0
/* The main cases, on units that speculate, overflow, have a coarse clock and need their ISBs. */
#include "lib/board-test.h"

#define STALL "--user --stall 12 "

/* The driver reads the depth of speculation when it is loaded. */
static void make_harsh(void)
{
	load_driver(NULL);
	for (int cpu = 0; cpu < cpu_count(); cpu++)
		sh("for setting in 'speculation 20' 'port-rate 300' 'timestamp-step 4096' 'late-writes 1' 'delay 2'; do vboard-set %d $setting; done",
		   cpu);
	load_driver(OURS);
}

#define HARSH_CASE(name)                                     \
	static void name(struct __test_metadata *_metadata); \
	CASE(name)                                           \
	{                                                    \
		NEEDS_MODEL();                               \
		NEEDS_ETM4();                                \
		make_harsh();                                \
		name(_metadata);                             \
		load_driver(NULL);                           \
	}                                                    \
	static void name(struct __test_metadata *_metadata)

HARSH_CASE(cancelled_paths_are_left_out)
{
	const char *packets;

	EXPECT_EQ(FIB_15_CALLS, count_lines(record(STALL, "fib 15"), "fib"));
	packets = sh(
		"etmctl decode --format packets capture | grep -oiE 'commit|cancel|mispredict' | tr A-Z a-z | sort -u");
	EXPECT_STREQ("cancel\ncommit\nmispredict", packets);
	EXPECT_EQ(FIB_15_CALLS,
		  count_lines(record(STALL "--return-stack --cycles --branch-broadcast", "fib 15"),
			      "fib"));
}

HARSH_CASE(a_slow_port_overflows_and_the_decode_says_so)
{
	struct result result = run(
		"etmctl record --user --branch-broadcast -o capture -- ./workload fib 15; etmctl decode --format calls capture");

	EXPECT_HAS(result.err, "overflow");
	EXPECT_GT(FIB_15_CALLS, count_lines(result.out, "fib"));
	EXPECT_LT(0, count_lines(result.out, "fib"));
}

HARSH_CASE(triggers_outlast_power_downs)
{
	u64 before = model_count(0, "power_downs");

	record(STALL "-C 0 --function target --nth 7", "calls 12 7 5");
	EXPECT_EQ(1, calls_of("target"));
	EXPECT_LT(before, model_count(0, "power_downs"));
}

HARSH_CASE(a_crash_is_found)
{
	struct result result = run("etmctl record " STALL "--stop-on crash -o capture -- ./crash");

	EXPECT_HAS(result.err, "froze at");
	EXPECT_LACKS(result.err, "missed");
	EXPECT_HAS(sh("etmctl decode --last 3 capture"), "Faulting instruction");
}

HARSH_CASE(perf_records_what_etmctl_decodes)
{
	if (!has_configurations())
		SKIP(return, "this kernel has no named configurations");
	sh("etmctl set " STALL
	   "; perf record -q -N -B --no-bpf-event -o data --per-thread -e cs_etm/etmctl/u -- ./workload fib 15");
	EXPECT_EQ(FIB_15_CALLS, count_lines(sh("etmctl decode --format calls data"), "fib"));
}

TEST_HARNESS_MAIN
