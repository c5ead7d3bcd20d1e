// SPDX-License-Identifier: GPL-2.0
/* record keeps track of processes while CPUs come and go, and while thread IDs are used again. */
#include "lib/board-test.h"

#define FIB	"--user --range fib@workload -o capture "
#define ONLINE	"/sys/devices/system/cpu/cpu1/online"
#define REPLUG	"echo 0 > " ONLINE "; echo 1 > " ONLINE "; "
#define ON_CPU1 "taskset 2 sh -c \"./workload fib 15; etmctl mark there\"; "
#define FOLLOWED(n) \
	"until [ $(grep -c \"CPU 1 came online\" log) -ge " #n " ]; do sleep 0.1; done; "
/* Linux switches a TRBE off before it flushes the unit, so the last few bytes must not matter. */
#define FILLER	  "--range filler@workload "
#define FILL_CPU1 "./workload steps 1a1b1c1d1a1b1c1d; "
/* The next process gets the ID after this one. */
#define LAST_PID "/proc/sys/kernel/ns_last_pid"

#define NEEDS_TRACE_TO_OUTLAST_HOTPLUG()                 \
	do {                                             \
		if (!has_device("trbe0"))                \
			NEEDS_RUNS_TO_OUTLAST_HOTPLUG(); \
	} while (0)

CASE(a_command_is_followed_on_a_cpu_that_has_been_offline)
{
	const char *calls;

	NEEDS_TRACE_TO_OUTLAST_HOTPLUG();
	/* With etmctl stopped, nothing depends on how soon it hears of the CPU. */
	sh("etmctl record " FIB "-- sh -c '" ON_CPU1 "kill -STOP $PPID; " REPLUG ON_CPU1
	   "kill -CONT $PPID'");
	calls = decoded("calls");
	EXPECT_EQ(2 * FIB_15_CALLS, count_lines(calls, "fib"));
	EXPECT_EQ(2, count_lines(calls, "[mark 0 0: there]"));
	EXPECT_HAS(decoded("summary"), "Losses: none");
}

CASE(the_whole_system_keeps_what_ran_before_and_after_a_cpu_was_offline)
{
	struct result calls;

	NEEDS_TRACE_TO_OUTLAST_HOTPLUG();
	sh("etmctl record " FILLER FIB "2> log & " BEGUN ON_CPU1 FILL_CPU1 REPLUG FOLLOWED(
		1) "sleep 1; " ON_CPU1 FILL_CPU1 "echo 0 > " ONLINE "; kill $!; wait $!");
	calls = run("etmctl decode --format calls capture");
	EXPECT_EQ(2 * FIB_15_CALLS, count_lines(calls.out, "fib"));
	EXPECT_EQ(2, count_lines(calls.out, "[mark 0 0: there]"));
	EXPECT_HAS(calls.err, "CPU 1 came online during the run");
	if (has_device("trbe0"))
		EXPECT_HAS(calls.err, "it went offline 2 times");
}

CASE(old_trace_in_a_trbes_buffer_is_not_saved_again_when_its_cpu_goes_offline)
{
	const char *calls;

	NEEDS_DEVICE("trbe0");
	sh("etmctl record --range burst@workload --buffer-size 64K " FILLER FIB "2> log & " BEGUN
	   "taskset 2 sh -c './workload fib 22; sleep 1; ./workload naps 5'; " FILL_CPU1
	   "echo 0 > " ONLINE "; kill $!; wait $!");
	EXPECT_LT(64 * 1024, number_after(sh("wc -c < capture/trbe1.bin"), ""));
	calls = decoded("calls");
	ASSERT_EQ(5, count_lines(calls, "burst"));
	/* Each burst makes 15 calls of its own. */
	EXPECT_EQ(5 * 15, count_lines(strstr(calls, " burst\n"), "fib"));
}

CASE(a_process_that_began_unseen_on_that_cpu_is_found)
{
	NEEDS_DEVICE("tmc_etr0");
	NEEDS_RUNS_TO_OUTLAST_HOTPLUG();
	/* The subject starts a child on CPU 1 while etmctl is stopped. The child then waits. */
	sh("mkfifo go more; sh -c 'read word < go; taskset 2 sh -c \"sh -c \\\"echo > ready; read word < more; ./workload fib 15\\\"; :\"; :' & pid=$!\n"
	   "etmctl record " FIB "--pid $pid 2> log & " BEGUN "kill -STOP $!; " REPLUG
	   "echo > go; until [ -e ready ]; do sleep 0.1; done; kill -CONT $!; " FOLLOWED(
		   1) "sleep 1; echo > more; wait $!");
	EXPECT_EQ(FIB_15_CALLS, count_lines(decoded("calls"), "fib"));
}

CASE(marks_are_seen_on_every_cpu_after_a_suspend)
{
	NEEDS_ETM4();
	NEEDS_MODEL();
	NEEDS_DEVICE("tmc_etr0");
	/* This sleep wipes the funnel and the sink, whose drivers warn that their claim is gone. */
	self->baseline.excused = true;
	sh("etmctl record --user --range 0x10-0x20 -o capture 2> log & echo $! > pid; " BEGUN);
	suspend("deep");
	sh(FOLLOWED(1) "taskset 2 etmctl mark there; kill $(cat pid)\n"
		       "until grep -qs 'capture is empty' log; do sleep 0.1; done");
	EXPECT_HAS(sh("cat capture/etmctl.ini"), "\"there\"");
	EXPECT_HAS(sh("cat log"), "tmc_etr0 was reset during the run");
}

CASE(a_run_that_the_kernel_ends_is_reported)
{
	NEEDS_DEVICE("tmc_etr0");
	EXPECT_REFUSAL(0, "CPU 1: its trace ends early",
		       "etmctl record --no-timestamps " FIB
		       "-- sh -c 'taskset 1 ./workload fib 15; echo 0 > %s'",
		       unit_file(1, "enable_source"));
}

/* Outsiders have ID 900 before the command's child does, and after. */
static void record_shared_id(const char *options)
{
	sh("rm -rf capture; rm -f go done; mkfifo go done\n"
	   "etmctl record %s " FIB "-- sh -c 'echo > done; read word < go; echo 899 > " LAST_PID
	   "; ./workload fib 15; ./workload fib 5; echo > done; read word < go' &\n"
	   "for i in 1 2; do read word < done; echo 899 > " LAST_PID
	   "; ./workload fib 10; echo > go; done; wait $!",
	   options);
}

CASE(another_process_with_the_same_thread_id_is_not_the_commands)
{
	struct result result;

	NEEDS_DEVICE("tmc_etr0");
	SKIP_UNLESS(!access(LAST_PID, W_OK), "needs " LAST_PID);
	record_shared_id("");
	EXPECT_EQ(FIB_15_CALLS + 15, count_lines(decoded("calls"), "fib"));
	EXPECT_HAS(decoded("summary"), "Losses: none");

	record_shared_id("--no-timestamps");
	result = run("etmctl decode --format calls capture");
	EXPECT_EQ(15, count_lines(result.out, "fib"));
	EXPECT_HAS(result.err, "1 thread ID is left out, the first being 900");
}

TEST_HARNESS_MAIN
