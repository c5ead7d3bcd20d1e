// SPDX-License-Identifier: GPL-2.0
/*
 * record where the trace has no thread IDs that it can use. On a kernel that writes them, a
 * PID namespace brings that about.
 */
#include "lib/board-test.h"

#define IN_NAMESPACE "unshare -pf --mount-proc "
/* Runs the same code at the same addresses, from outside, until it is killed. */
#define RIVAL	  "taskset 1 sh -c 'while :; do ./workload fib 12; done' > /dev/null & "
#define END_RIVAL "; status=$?; kill $!; exit $status"

/* What goes before a command. */
static const char *without_ids(void)
{
	return get_number(0, "has_thread_ids") ? IN_NAMESPACE : "";
}

CASE(a_command_is_told_from_another_process_on_its_cpu)
{
	struct result result;

	NEEDS_A_LARGE_SINK();
	result = run(
		RIVAL
		"%setmctl record --cpus 0 --buffer-size 16M -o capture -- sh -c './workload fib 15; sleep 0.3; ./workload naps 20; ./workload fib 15'" END_RIVAL,
		without_ids());
	ASSERT_EQ(0, result.status)
	TH_LOG("%s", result.err);
	EXPECT_HAS(result.err, "tracing user code only");
	EXPECT_EQ(20, calls_of("burst"));
	EXPECT_EQ(2 * FIB_15_CALLS + 20 * 15, calls_of("fib"));
	EXPECT_HAS(decoded("summary"), "Losses: none");
	sh("etmctl decode --format ranges capture > ours\n"
	   "etmctl decode --format ranges --decoder opencsd capture | cmp - ours");

	/* But for a TRBE, the rival is in the trace, and only the switches keep it out. */
	if (has_device("trbe0"))
		return;
	sh("sed -i /^switch=/d capture/etmctl.ini");
	EXPECT_LT(2 * FIB_15_CALLS + 20 * 15,
		  count_lines(run("etmctl decode --format calls capture").out, "fib"));
}

CASE(each_process_has_its_own_calls)
{
	NEEDS_A_LARGE_SINK();
	sh("%setmctl record --cpus 0 --range fib@workload -o capture -- sh -c './workload naps 20 & echo $! > first; ./workload fib 15 & echo $! > second; wait'",
	   without_ids());
	EXPECT_EQ(20 * 15,
		  count_lines(sh("etmctl decode --format calls --pid $(cat first) capture"),
			      "fib"));
	EXPECT_EQ(FIB_15_CALLS,
		  count_lines(sh("etmctl decode --format calls --pid $(cat second) capture"),
			      "fib"));
}

CASE(a_process_that_already_has_its_cpu_is_traced_from_the_start)
{
	const char *script =
		"taskset 2 ./workload calls 2000000000 0 > /dev/null 2>&1 & sleep 1; "
		"taskset 1 etmctl record --cpus 1 --range target@workload --pid $! --duration 0.3s -o capture" END_RIVAL;

	sh("%ssh -c '%s'", without_ids(), script);
	EXPECT_LT(100, calls_of("target"));
}

CASE(the_whole_system_has_each_process_apart)
{
	NEEDS_A_LARGE_SINK();
	sh("%ssh -c 'etmctl record --user --range fib@workload -o capture 2> log & " BEGUN
	   "sh -c \"echo \\$\\$ > pid; exec ./workload fib 15\"; ./workload fib 10; kill $!; wait $!'",
	   without_ids());
	EXPECT_EQ(FIB_15_CALLS + 177, calls_of("fib"));
	EXPECT_EQ(FIB_15_CALLS,
		  count_lines(sh("etmctl decode --format calls --pid $(cat pid) capture"), "fib"));
}

CASE(another_programs_calls_are_not_counted_for_nth)
{
	NEEDS_A_LARGE_SINK();
	sh("taskset 1 sh -c 'while :; do ./workload calls 3 0; done' > /dev/null 2>&1 &\n"
	   "%setmctl record --cpus 0 --buffer-size 16M --function target --nth 7 -o capture -- ./workload calls 12 7 5" END_RIVAL,
	   without_ids());
	EXPECT_STREQ("target wanted", names_in(decoded("calls")));
}

CASE(a_crash_is_found_in_its_own_thread)
{
	const char *last;

	run("%setmctl record --stop-on crash -o capture -- sh -c 'echo $$ > pid; exec ./crash'",
	    without_ids());
	last = sh("etmctl decode --last 20 capture");
	EXPECT_HAS(last, "crash.c:51");
	EXPECT_HAS(last, format("hread %s", sh("cat pid")));
}

CASE(what_cannot_be_told_apart_is_said)
{
	EXPECT_REFUSAL(0, "all programs are mixed together; with --user alone",
		       "%setmctl record --user --kernel -o first -- ./workload fib 5",
		       without_ids());
	EXPECT_REFUSAL(0, "with timestamps and a clock",
		       "%setmctl record --no-timestamps -o second -- ./workload fib 5",
		       without_ids());
	EXPECT_REFUSAL(1, "use 'decode --tid'", "%setmctl record --tid 1 -o third -- true",
		       without_ids());
	EXPECT_HAS(sh("%setmctl doctor", without_ids()), "record tells threads apart by time");
}

CASE(a_namespace_needs_its_own_proc_and_our_driver)
{
	EXPECT_REFUSAL(1, "/proc belongs to another PID namespace",
		       "unshare -pf etmctl record -o capture -- true");
	load_driver(MAINLINE);
	EXPECT_REFUSAL(1, "load coresight-etmx", IN_NAMESPACE "etmctl record -o capture -- true");
}

CASE(a_thread_comparator_is_neither_shown_nor_replaced_from_a_namespace)
{
	const char *image = unit_file(0, "image");

	sh("unshare -pf cat %s", image);
	set_files(0, "ctxid_pid=5");
	EXPECT_REFUSAL(1, "Invalid argument", "unshare -pf cat %s", image);
	EXPECT_REFUSAL(1, "Invalid argument", "unshare -pf sh -c 'echo > %s'", image);
	EXPECT_EQ(5, get_number(0, "ctxid_pid"));
}

TEST_HARNESS_MAIN
