// SPDX-License-Identifier: GPL-2.0
/* Trace that has left a sink is never dropped, and is decoded against the code that ran. */
#include "lib/board-test.h"

#define QUICK	     "etmctl record --user --no-timestamps "
#define FIB_24_CALLS 150049
/* With a file that takes all the room. */
#define FILL "cat /dev/zero > disk/filler 2> /dev/null || true"

/* Teardown cannot remove a folder that something is mounted on. */
static struct result on_small_disk(const char *size, const char *script)
{
	return run("mkdir disk; mount -t tmpfs -o size=%s none disk; export TMPDIR=$PWD\n"
		   "trap 'cp -r disk copy; umount disk' EXIT; %s",
		   size, script);
}

static const char *fib_calls(const char *dir)
{
	return sh("etmctl decode %s | awk '$3 == \"fib\" { print $2 }'", dir);
}

CASE(stop_refuses_a_full_disk_or_a_taken_name_while_the_run_goes_on)
{
	struct result result;

	NEEDS_DEVICE("tmc_etr0");
	sh("etmctl set --user --range fib@workload");
	begin_trace(0);
	run_on(0, "fib 15");

	result = on_small_disk("1M", FILL "; etmctl stop -o disk/capture");
	EXPECT_HAS(result.err, "No space left on device; free some space");
	EXPECT_STREQ("filler", sh("ls copy"));
	EXPECT_REFUSAL(1, "taken already holds tmc_etr0.bin",
		       "mkdir taken; echo mine > taken/tmc_etr0.bin; etmctl stop -o taken");
	EXPECT_STREQ("mine", sh("cat taken/*"));
	EXPECT_REFUSAL(1, "other already holds cpu0.ini",
		       "mkdir other; touch other/cpu0.ini; etmctl stop -o other");

	EXPECT_STREQ("1", get_file(0, "enable_source"));
	EXPECT_EQ(FIB_15_CALLS, count_lines(end_trace(), "fib"));
}

CASE(record_refuses_them_before_the_command_runs)
{
	NEEDS_DEVICE("tmc_etr0");
	EXPECT_HAS(on_small_disk("1M", FILL "; " QUICK "-o disk/capture -- touch ran").err,
		   "No space left on device");
	EXPECT_REFUSAL(1, "already holds",
		       "mkdir taken; touch taken/tmc_etr0.bin; " QUICK "-o taken -- touch ran");
	EXPECT_REFUSAL(
		1, "cannot read the trace from /dev/tmc_etr0",
		"mv /dev/tmc_etr0 /dev/hidden; trap 'mv /dev/hidden /dev/tmc_etr0' EXIT\n" QUICK
		"-o no -- touch ran");
	EXPECT_STREQ("", run("ls -d ran no").out);
}

CASE(what_does_not_fit_after_stop_goes_to_a_folder_that_is_named)
{
	struct result result;

	NEEDS_DEVICE("tmc_etr0");
	sh("etmctl set --user --range fib@workload");
	begin_trace(0);
	run_on(0, "fib 24");
	result = on_small_disk("128K", "etmctl stop -o disk/capture --image workload");
	EXPECT_EQ(1, result.status);
	EXPECT_HAS(result.err, format("the whole capture is in %s", sh("ls -d $PWD/etmctl-*")));
	EXPECT_EQ(FIB_24_CALLS, number_after(fib_calls("etmctl-*"), ""));
	EXPECT_STREQ("", run("etmctl decode etmctl-* > /dev/null").err);
}

/* A stream ends the run as soon as it cannot write, so the command must be done by then. */
CASE(a_disk_that_fills_during_a_recording_costs_no_trace)
{
	struct result result = on_small_disk(
		"8M", QUICK
		"--range fib@workload -o disk/capture -- sh -c './workload fib 15; sleep 1; " FILL
		"; ./workload fib 15'");
	u64 calls = number_after(fib_calls("etmctl-*"), "");

	EXPECT_EQ(1, result.status);
	EXPECT_HAS(result.err, format("the whole capture is in %s", sh("ls -d $PWD/etmctl-*")));
	EXPECT_LE(has_device("trbe0") ? FIB_15_CALLS : 2 * FIB_15_CALLS, calls);
	EXPECT_STREQ("", run("etmctl decode etmctl-* > /dev/null").err);
	/* Nothing is left that would stand in the way of the next recording. */
	if (!has_device("trbe0"))
		EXPECT_STREQ("filler", sh("ls copy"));
}

CASE(compressed_trace_that_is_partly_on_a_full_disk_is_saved_whole)
{
	struct result result;

	NEEDS_A_LARGE_SINK();
	result = on_small_disk(
		"8M", QUICK
		"--whole -C 0 --buffer-size 1M --range fib@workload -o disk/capture -- sh -c './workload fib 24; ./workload fib 24\n"
		"until [ -s disk/capture/t*.zst ]; do sleep 0.1; done; sleep 1; " FILL
		"; ./workload fib 24'");
	EXPECT_EQ(1, result.status);
	EXPECT_HAS(result.err, format("the whole capture is in %s", sh("ls -d $PWD/etmctl-*")));
	EXPECT_LE(2 * FIB_24_CALLS, number_after(fib_calls("etmctl-*"), ""));
	EXPECT_STREQ("", run("etmctl decode etmctl-* > /dev/null").err);
}

CASE(with_room_for_no_whole_capture_the_rest_is_one_of_its_own)
{
	struct result result;

	NEEDS_DEVICE("tmc_etr0");
	sh("etmctl set --user --range fib@workload");
	begin_trace(0);
	run_on(0, "fib 25");
	/* No file may be as large as the trace, which is about 560K. */
	result = run("ulimit -f 800; TMPDIR=$PWD etmctl stop -o capture");
	EXPECT_EQ(1, result.status);
	EXPECT_HAS(result.err, format("the rest of the trace is in %s", sh("ls -d $PWD/etmctl-*")));
	EXPECT_EQ(number_after(sh("cat capture/etmctl.ini"), "size="),
		  number_after(sh("cat capture/tmc_etr0.bin etmctl-*/tmc_etr0.bin | wc -c"), ""));
	EXPECT_LT(1000, number_after(fib_calls("--image workload etmctl-*"), ""));
}

CASE(a_name_that_is_taken_during_the_run_costs_no_trace)
{
	NEEDS_DEVICE("tmc_etr0");
	EXPECT_REFUSAL(
		1, "the whole capture is in",
		"TMPDIR=$PWD " QUICK
		"--range fib@workload -o capture -- sh -c './workload fib 15; echo mine > capture/tmc_etr0.bin'");
	EXPECT_EQ(FIB_15_CALLS, number_after(fib_calls("etmctl-*"), ""));
	EXPECT_STREQ("mine", sh("cat capture/*"));
}

CASE(a_sink_that_is_named_as_a_file_is_not_opened)
{
	static const char *const commands[] = {
		"decode --core cortex-a53 /dev/tmc_etr0",
		"decode --image /dev/tmc_etr0@0 capture",
		"decode -o /dev/tmc_etr0 capture",
		"set --range main@/dev/tmc_etr0",
		"set --preset /dev/tmc_etr0",
		"restore /dev/tmc_etr0",
		"save /dev/tmc_etr0",
	};

	NEEDS_DEVICE("tmc_etr0");
	record("--user", "fib 3");
	sh("etmctl set --user --range fib@workload; echo 1 > " DEVICES "/tmc_etr0/enable_sink");
	set_files(0, "enable_source=1");
	run_on(0, "fib 15");
	set_files(0, "enable_source=0");

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		EXPECT_REFUSAL(1, "opening a sink empties it", "etmctl %s", commands[i]);
	sh("cat /dev/tmc_etr0 > dump");
	EXPECT_EQ(FIB_15_CALLS,
		  number_after(fib_calls("--core cortex-a53 --image workload dump"), ""));
}

CASE(a_program_that_is_emptied_or_replaced_after_it_ran_is_the_one_kept)
{
	static const char *const changes[] = { ": > prog", "cp bare prog" };

	for (size_t i = 0; i < ARRAY_SIZE(changes); i++) {
		sh("rm -rf capture; cp workload prog; sleep 0.1\n" QUICK
		   "--range fib@workload -o capture -- sh -c './prog fib 15\n"
		   "until cmp -s workload capture/files/*-prog; do sleep 0.2; done; sleep 0.5; %s'",
		   changes[i]);
		sh("cmp workload capture/files/*-prog");
		EXPECT_EQ(FIB_15_CALLS, count_lines(decoded("calls"), "fib"));
	}
}

CASE(a_program_that_changes_before_it_can_be_copied_is_missing_and_not_wrong)
{
	struct result result;

	/* Neither bare, which ran before, nor the file as it now is may stand in for it. */
	sh("cp workload prog; etmctl record --user --range fib@workload -o capture -- sh -c '\n"
	   "kill -STOP $PPID; ./prog fib 15; sleep 0.1; cp bare prog; kill -CONT $PPID'");
	result = run("etmctl decode --format calls capture");
	EXPECT_HAS(result.err, "prog changed before it could be copied");
	EXPECT_HAS(result.err, "no code");
	EXPECT_EQ(1, result.status);
}

CASE(the_whole_system_keeps_a_program_that_was_running_before)
{
	sh("cp workload prog; ./prog steps $(printf .%%.0s $(seq 200))a > /dev/null & old=$!\n"
	   "until cmp -s prog /proc/$old/exe; do sleep 0.01; done; kill -STOP $old\n" QUICK
	   "--range step_a@workload -o capture 2> log &\n"
	   "until grep -qs Ctrl-C log; do kill -0 $!; sleep 0.1; done; kill -CONT $old; wait $old\n"
	   "until cmp -s workload capture/files/*-prog; do sleep 0.2; done; sleep 0.5; : > prog\n"
	   "kill $!; wait $!");
	EXPECT_EQ(1, count_lines(decoded("calls"), "step_a"));
}

TEST_HARNESS_MAIN
