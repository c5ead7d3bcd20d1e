// SPDX-License-Identifier: GPL-2.0
/* From a running program to its calls. */
#include "lib/board-test.h"

CASE(calls_are_indented_by_depth)
{
	EXPECT_HAS(record("--user --range fib", "fib 3"),
		   "\n  fib\n    fib\n      fib\n      fib\n    fib");
}

CASE(a_range_written_with_echo_applies_to_record)
{
	const char *calls;

	set_files(0, "addr_range=%llx %llx", address_of("fib"), end_of("fib"));
	calls = record("-C 0 --user", "fib 15");
	EXPECT_EQ(FIB_15_CALLS, count_lines(calls, "fib"));
	EXPECT_EQ(0, count_lines(calls, "main"));
}

CASE(fifty_sleeps_decode_completely)
{
	const char *calls;
	u64 before;

	NEEDS_MODEL();
	sh("etmctl set --user --range burst@workload --range fib@workload");
	begin_trace(0);
	before = model_count(0, "power_downs");
	run_on(0, "naps 50");
	EXPECT_LE(before + 20, model_count(0, "power_downs"));
	calls = end_trace();
	EXPECT_EQ(50, count_lines(calls, "burst"));
	EXPECT_EQ(50 * 15, count_lines(calls, "fib"));
	EXPECT_LE(20, number_after(decoded("summary"), "calls, "));
}

CASE(the_same_sleeps_lose_trace_on_mainline)
{
	NEEDS_MODEL();
	load_driver(MAINLINE);
	sh("etmctl set --user --range burst@workload --range fib@workload");
	EXPECT_GT(50, count_lines(trace(0, "naps 50"), "burst"));
}

CASE(kernel_code_decodes_across_power_down)
{
	const char *calls;

	NEEDS_DEVICE("tmc_etr0");
	calls = record("-C 0", "naps 10");
	EXPECT_EQ(10, count_lines(calls, "burst"));
	EXPECT_EQ(10, count_lines(calls, "__arm64_sys_clock_nanosleep"));
	EXPECT_STREQ("", run("etmctl decode capture").err);
}

/* With KPTI, each of them passes through the trampoline, at an address that no symbol has. */
CASE(every_kernel_entry_has_its_exception_frame)
{
	const char *prefix = is_linux_5_10() ? ";el0_" : ";el0t_64_";
	struct strings stacks;
	size_t entries = 0;

	NEEDS_DEVICE("tmc_etr0");
	record("-C 0", "naps 20");
	EXPECT_STREQ("", run("etmctl decode capture").err);
	EXPECT_LACKS(decoded("events"), "no-code");

	stacks = split(decoded("folded"), "\n");
	list_for_each(stack, &stacks) {
		const char *from_start = strstr(*stack, ";_start;");
		const char *entry = from_start ? strstr(from_start, prefix) : NULL;

		if (!entry)
			continue;
		entries++;
		/* An exception's name is in brackets. */
		EXPECT_TRUE(memchr(from_start, '[', entry - from_start))
		TH_LOG("%s", *stack);
	}
	EXPECT_LT(100, entries);
}

CASE(kernel_only_leaves_user_code_out)
{
	const char *calls;

	NEEDS_DEVICE("tmc_etr0");
	calls = record("-C 0 --kernel", "naps 2");
	EXPECT_EQ(2, count_lines(calls, "__arm64_sys_clock_nanosleep"));
	EXPECT_EQ(0, count_lines(calls, "burst"));
}

/* The first perf event of any task patches the scheduler, until a second after the last has gone. */
CASE(a_perf_event_that_comes_and_goes_leaves_the_schedulers_code_right)
{
	int calls;

	NEEDS_DEVICE("tmc_etr0");
	sh("sleep 2\n"
	   "etmctl record --kernel --range __schedule --range __perf_event_task_sched_out -o capture 2> log & " BEGUN
	   "perf stat -e dummy sh -c 'for i in 1 2 3 4; do sleep 0.1; done' 2> /dev/null\n"
	   "sleep 2; kill $!; wait $!");
	calls = count_lines(decoded("calls"), "__perf_event_task_sched_out");
	EXPECT_GE(calls, 4);
	EXPECT_EQ(calls,
		  atoi(sh("etmctl decode --format instructions capture | grep -c 'bl #0x%llx'",
			  kernel_symbol("__perf_event_task_sched_out"))));
}

CASE(the_etr_is_preferred_and_an_activated_etf_does_not_steal)
{
	NEEDS_DEVICE("tmc_etr0");
	NEEDS_DEVICE("tmc_etf0");
	sh("echo 1 > " DEVICES "/tmc_etf0/enable_sink");
	EXPECT_EQ(FIB_15_CALLS, count_lines(record("-C 0 --user", "fib 15"), "fib"));
	EXPECT_EQ(0, access("capture/tmc_etr0.bin", F_OK));
	EXPECT_STREQ("1", sh("cat " DEVICES "/tmc_etf0/enable_sink"));
}

CASE(the_capture_has_the_registers_in_force)
{
	sh("etmctl set --timestamps --return-stack --user --range fib@workload");
	begin_trace(0);
	set_files(0, "reset=1");
	run_on(0, "fib 15");
	EXPECT_EQ(FIB_15_CALLS, count_lines(end_trace(), "fib"));
	EXPECT_HAS(sh("cat capture/etm0.ini"), "TRCCONFIGR=0x1800");
}

CASE(threads_children_and_libraries_decode)
{
	NEEDS_DEVICE("tmc_etr0");
	EXPECT_EQ(FIB_15_CALLS, count_lines(record("--user", "thread 15"), "fib"));
	sh("etmctl record --user -o pie -- sh -c './workload-pie fib 15; true'");
	EXPECT_EQ(FIB_15_CALLS, count_lines(sh("etmctl decode --format calls pie"), "fib"));
	EXPECT_EQ(1, count_lines(sh("etmctl decode --format calls pie"), "printf"));
	EXPECT_STREQ("", run("etmctl decode pie").err);
}

CASE(record_says_how_the_command_ended)
{
	EXPECT_REFUSAL(0, "sh exited with status 3", "etmctl record --user -o a -- sh -c 'exit 3'");
	EXPECT_REFUSAL(0, "killed by signal 11",
		       "etmctl record --user -o b -- sh -c 'kill -SEGV $$'");
}

TEST_HARNESS_MAIN
