// SPDX-License-Identifier: GPL-2.0
/* What is particular to recording on a TRBE. */
#include "lib/board-test.h"

#define FIB_25_CALLS 242785

CASE(filters_triggers_and_events_work_as_on_other_sinks)
{
	const char *calls;

	NEEDS_DEVICE("trbe0");
	calls = record("--user --function target --nth 7", "calls 12 7 5");
	EXPECT_EQ(1, count_lines(calls, "wanted"));
	EXPECT_EQ(0, count_lines(calls, "unwanted"));
	sh("test -s capture/trbe0.bin");

	calls = record("--user --start step_b --stop step_d --exclude step_c", "steps ab.cedf");
	EXPECT_STREQ("bed", steps_in(calls));
	calls = record("--user --cycles --return-stack --branch-broadcast --range fib", "fib 15");
	EXPECT_EQ(FIB_15_CALLS, count_lines(calls, "fib"));
	EXPECT_HAS(decoded("events"), "cycles ");
}

/* Event 0 is the TRBE's trigger, which Linux takes for a fault when the buffer next fills. */
CASE(trace_streams_on_past_the_size_of_the_buffer)
{
	struct result result;

	NEEDS_DEVICE("trbe0");
	/* How much of the run is kept is a race, so it is far longer than what is expected. */
	result = run(
		"etmctl record -C 0 --user --no-timestamps --event main --buffer-size 128K -o capture -- ./workload fib 28");
	EXPECT_EQ(0, result.status);
	EXPECT_HAS(result.err, "the sink");
	EXPECT_LT(3 * 128 * 1024, number_after(sh("stat -c %%s capture/trbe0.bin"), ""));
	EXPECT_LT(FIB_25_CALLS / 2, number_after(decoded("summary"), "instructions, "));
	EXPECT_HAS(sh("etmctl decode --format calls capture | grep -F '[event'"), ": main]");
}

CASE(a_loss_has_a_size_and_makes_up_no_calls)
{
	const char *err, *stacks;

	NEEDS_DEVICE("trbe0");
	/* With etmctl stopped, the buffer stays full for a second and more. */
	err = run("etmctl record -C 0 --user --buffer-size 64K -o capture -- sh -c '\n"
		  "kill -STOP $PPID; ./workload fib 24; sleep 1; kill -CONT $PPID; sleep 1; ./workload fib 24'")
		      .err;
	EXPECT_HAS(err, " s of the run's ");
	EXPECT_LE(NS_PER_SECOND, number_after(sh("cat capture/etmctl.ini"), "lost_time="));
	EXPECT_LT(0, number_after(err, "%), and "));

	stacks = decoded("folded");
	EXPECT_HAS(stacks, ";[unknown];fib");
}

CASE(the_whole_system_is_traced_again_after_the_buffer_was_full)
{
	NEEDS_DEVICE("trbe0");
	sh("etmctl record -C 0 --user --range fib@workload --range burst@workload --buffer-size 64K -o capture 2> log &\n"
	   "until grep -qs Ctrl-C log; do kill -0 $!; sleep 0.1; done\n"
	   "kill -STOP $!; taskset 1 ./workload fib 23; kill -CONT $!\n"
	   "until [ -s capture/trbe0.bin ]; do sleep 0.1; done; sleep 1\n"
	   "taskset 1 ./workload naps 5; kill $!; wait $!");
	EXPECT_HAS(sh("cat log"), "the sink had no room");
	EXPECT_EQ(5, count_lines(decoded("calls"), "burst"));
}

/* On a Neoverse N2, the kernel's errata workarounds warn of perf's own ring mode. */
CASE(a_ring_keeps_the_end_and_marks_where_trace_is_missing)
{
	struct result result;

	NEEDS_DEVICE("trbe0");
	result = run(
		"etmctl record -C 0 --user --buffer-size 64K --stop-on printf -o capture -- ./workload fib 24");
	EXPECT_HAS(result.err, "froze at");
	EXPECT_LACKS(result.err, "missed");
	EXPECT_EQ(64 * 1024, number_after(sh("stat -c %%s capture/trbe0.bin"), ""));

	/* An address for each branch takes it past the middle of the kernel's buffer. */
	result = run(
		"rm -r capture; etmctl record -C 0 --user --branch-broadcast --no-timestamps --stop-on printf -o capture -- ./workload fib 29");
	EXPECT_LACKS(result.err, "missed");
	EXPECT_HAS(result.err, "the sink had no room");
	EXPECT_LACKS(result.err, "bad packet");
}

CASE(power_down_loses_nothing_for_a_command_or_the_whole_system)
{
	u64 before;

	NEEDS_MODEL();
	NEEDS_DEVICE("trbe0");
	before = model_count(0, "power_downs");
	EXPECT_EQ(50, count_lines(record("-C 0 --user", "naps 50"), "burst"));
	EXPECT_LE(before + 20, model_count(0, "power_downs"));

	sh("rm -r capture; etmctl record --user --no-timestamps --range burst@workload -o capture 2> log &\n"
	   "until grep -qs Ctrl-C log; do kill -0 $!; sleep 0.1; done; ./workload naps 50; kill $!; wait $!");
	EXPECT_EQ(50, count_lines(decoded("calls"), "burst"));
}

CASE(kernel_code_at_el2_decodes)
{
	const char *calls;

	NEEDS_DEVICE("trbe0");
	calls = record("-C 0", "naps 3");
	EXPECT_EQ(3, count_lines(calls, "burst"));
	EXPECT_EQ(3, count_lines(calls, "__arm64_sys_clock_nanosleep"));
}

CASE(what_was_streamed_before_a_kill_decodes)
{
	struct result result;

	NEEDS_DEVICE("trbe0");
	run("etmctl record --user --range fib@workload -o capture -- sh -c './workload fib 15\n"
	    "until grep -qs workload capture/etmctl.ini; do sleep 0.3; done; sleep 1; kill -9 $PPID'");
	result = run("etmctl decode --format calls capture");
	EXPECT_HAS(result.err, "cut short");
	EXPECT_EQ(FIB_15_CALLS, count_lines(result.out, "fib"));
}

CASE(start_says_that_a_trbe_needs_record)
{
	NEEDS_DEVICE("trbe0");
	SKIP_UNLESS(!has_device("tmc_etr0"), "needs a TRBE to be the only sink");
	EXPECT_REFUSAL(1, "use 'etmctl record'", "etmctl start");
	EXPECT_HAS(sh("etmctl list -C 1"), "ete1 -> trbe1");
	EXPECT_HAS(sh("etmctl list -C 1"), "ETE");
	sh("etmctl doctor");
}

CASE(mainline_records_too_but_has_no_filters_there)
{
	NEEDS_DEVICE("trbe0");
	load_driver(MAINLINE);
	EXPECT_EQ(FIB_15_CALLS, count_lines(record("--user", "thread 15"), "fib"));
	EXPECT_REFUSAL(1, "need coresight-etmx",
		       "etmctl record --range fib -o no -- ./workload fib 3");
}

TEST_HARNESS_MAIN
