// SPDX-License-Identifier: GPL-2.0
/* record --stop-on. It runs on an ETB, where the ring is smallest, and on a TRBE. */
#include "lib/board-test.h"

#define FLIGHT	   "rm -rf capture; etmctl record -o capture "
#define DATA_FAULT 12

static const char *last_calls(void)
{
	return sh("etmctl decode --last 5 capture");
}

CASE(a_crash_is_caught_with_its_stack_and_source_line)
{
	struct result result = run(FLIGHT "--user --stop-on data-abort -- ./crash");
	const char *last = last_calls();

	EXPECT_EQ(0, result.status);
	EXPECT_HAS(result.err, "got signal 11 (Segmentation fault) for address 0x4;");
	EXPECT_HAS(result.err, "killed by signal 11");
	EXPECT_LACKS(result.err, "missed");
	EXPECT_HAS(last, "find_entry");
	EXPECT_HAS(last, "answer_query");
	EXPECT_HAS(last, "Faulting instruction:");
	EXPECT_HAS(last, "crash.c:51");
	EXPECT_STREQ("none", sh("cat /sys/kernel/coresight-etmx/freeze_on"));
}

/* CPU 0 crashes, and CPU 1 is busy and traced. */
static bool fault_is_kept(const char *mode)
{
	struct result result = run(FLIGHT "--user --stop-on data-abort -- ./crash %s\n"
					  "etmctl decode --format events --id 0x10 capture",
				   mode);
	bool is_kept;

	if (!number_after(result.err, "CPU 1 (trace ID 0x12): "))
		fail_case("the other CPU was not traced: %s", result.err);
	is_kept = strstr(result.out, format("exception %d 0x%llx\n", DATA_FAULT,
					    number_after(result.err, "froze at ")));
	if (is_kept == !!strstr(result.err, "missed"))
		fail_case("record was wrong about a miss: %s", result.err);
	return is_kept;
}

static bool fault_is_ever_kept(const char *mode)
{
	for (int i = 0; i < 8; i++)
		if (fault_is_kept(mode))
			return true;
	return false;
}

/* It is a race, which a loaded host or the debug kernel can lose. So `make bench` has the rate. */
TEST_F_TIMEOUT(board, the_fault_is_kept_beside_a_busy_cpu, 4 * CASE_TIMEOUT)
{
	int runs = (int)number_after(getenv("FLIGHT_RUNS") ?: "0", ""), died = 0, caught = 0;

	NEEDS_DEVICE("etb0");
	EXPECT_TRUE(fault_is_ever_kept("busy"));
	EXPECT_TRUE(fault_is_ever_kept("busy catch"));
	if (!runs)
		return;

	for (int i = 0; i < runs; i++) {
		died += fault_is_kept("busy");
		caught += fault_is_kept("busy catch");
	}
	TH_LOG("of %d runs each: %d kept when it dies, %d when it runs on", runs, died, caught);
	EXPECT_LE(95 * 2 * runs, 100 * (died + caught));
}

CASE(a_location_in_a_program_or_the_kernel_freezes)
{
	const char *calls;

	sh(FLIGHT "--user --no-timestamps --stop-on step_c -- ./workload-pie steps abcdef");
	EXPECT_STREQ("ab", format("%.2s", steps_in(decoded("calls"))));
	EXPECT_LACKS(steps_in(decoded("calls")), "d");
	EXPECT_HAS(last_calls(), "step_c");

	sh(FLIGHT "--user --no-timestamps --stop-on usleep -- ./workload-pie steps ab.cd");
	EXPECT_STREQ("ab", steps_in(decoded("calls")));

	EXPECT_REFUSAL(0, "missed: that instruction is not in the trace",
		       FLIGHT
		       "--user --no-timestamps --stop-on do_nanosleep -- ./workload steps ab.cd");
	calls = decoded("calls");
	EXPECT_STREQ("ab", steps_in(calls));
}

CASE(the_first_of_several_things_to_come_freezes)
{
	static const char *const several = FLIGHT
		"--user --stop-on step_d --stop-on crash --stop-on step_b -- ";

	EXPECT_REFUSAL(0, " reached step_b;", "%s ./workload-pie steps abcd", several);
	EXPECT_HAS(last_calls(), " reached step_b.\n");
	EXPECT_REFUSAL(0, " reached step_d;", "%s ./workload-pie steps adcb", several);
	EXPECT_REFUSAL(0, "step_d, crash or step_b never came", "%s ./workload-pie steps ac",
		       several);
	EXPECT_REFUSAL(0, " got signal 11 ",
		       FLIGHT "--user --stop-on crash --stop-on data-abort -- ./crash catch");
	EXPECT_REFUSAL(2, "keep at most 16",
		       FLIGHT "$(seq 17 | sed s/.*/--stop-on=crash/) -- true");
}

CASE(a_wrapped_ring_has_the_way_from_main)
{
	const char *ring = has_device("etb0") ? "" : "--buffer-size 32K";

	sh(FLIGHT "--user %s --stop-on crash -- ./faulty abort 50000", ring);
	EXPECT_HAS(last_calls(), "[unwound from the stack in memory]\n  main at faulty.c:");
}

CASE(every_example_in_the_manual_runs)
{
	struct strings examples = split(sh("grep '^    etmctl ' data/crashes.rst"), "\n");

	EXPECT_LE(4, examples.count);
	list_for_each(example, &examples)
		EXPECT_LACKS(sh("%s 2>&1", *example), "never");
}

CASE(demand_paging_is_no_fault_and_the_ring_keeps_the_end)
{
	const char *ring = has_device("etb0") ? "" : "--buffer-size 32K";
	struct result result =
		run(FLIGHT "--user --no-timestamps %s --stop-on data-abort -- ./workload fib 20",
		    ring);

	EXPECT_HAS(result.err, "data-abort never came");
	result = run("etmctl decode --format calls capture");
	EXPECT_HAS(result.err, "the beginning is lost");
	EXPECT_EQ(1, count_lines(result.out, "exit"));
}

CASE(a_small_sink_gets_a_short_sync_period)
{
	NEEDS_MODEL();
	NEEDS_DEVICE("etb0");
	EXPECT_HAS(sh(FLIGHT
		      "--user --no-timestamps --stop-on data-abort -- taskset 1 vboard-regs 0"),
		   "TRCSYNCPR=0x8\n");
}

CASE(a_wrong_place_or_driver_is_refused_before_the_command_runs)
{
	EXPECT_REFUSAL(1, "--stop-on step_z@workload: there is no function",
		       FLIGHT "--stop-on step_z@workload -- touch ran");
	load_driver(MAINLINE);
	EXPECT_REFUSAL(1, "--stop-on needs coresight-etmx",
		       FLIGHT "--stop-on data-abort -- touch ran");
	EXPECT_STREQ("", run("ls -d ran capture").out);
}

TEST_HARNESS_MAIN
