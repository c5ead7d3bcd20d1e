// SPDX-License-Identifier: GPL-2.0
/* record on ordinary programs, processes and the whole system. It runs on an ETR and on a TRBE. */
#include <pty.h>

#include "lib/board-test.h"

#define QUICK "etmctl record --user --no-timestamps "

static const char *settings(void)
{
	return format("%s %s", all_files(0),
		      run("grep . " DEVICES "/*/enable_s* " DEVICES "/*/buffer_size").out);
}

static bool has_slow_clock(void)
{
	return !access("/proc/device-tree/timer/clock-frequency", F_OK);
}

CASE(every_process_decodes_against_its_own_code_as_it_was_then)
{
	struct strings pages;
	struct result calls;

	/* Until the kernel has random numbers, the C library reads the clock in their place. */
	sh("head -c1 /dev/random > /dev/null");
	NEEDS_A_LARGE_SINK();
	/* bare and workload are linked at one address. The stranger runs workload's code too. */
	pages = split(
		sh("./workload naps 9999 & cp plugins doomed\n"
		   "etmctl record --user -o capture -- sh -c './doomed ./plugin-a.so ./plugin-b.so clock; rm doomed; ./bare > /dev/null; exec ./workload-threads thread 15'"),
		"\n");
	ASSERT_EQ(2, pages.count);
	EXPECT_STREQ(pages.at[0], pages.at[1]);

	calls = run("etmctl decode --format calls capture");
	EXPECT_STREQ("", calls.err);
	EXPECT_EQ(7, count_lines(calls.out, "leaf_a"));
	EXPECT_EQ(5, count_lines(calls.out, "leaf_b"));
	EXPECT_EQ(2, count_lines(calls.out, "call_plugin"));
	/* The 32-bit boards have no vDSO. */
	EXPECT_EQ(!is_armv7(), count_lines(calls.out, "__kernel_clock_gettime"));
	EXPECT_EQ(1, count_lines(calls.out, "into_kernel") > 0);
	EXPECT_EQ(FIB_15_CALLS, count_lines(calls.out, "fib"));
	EXPECT_EQ(0, count_lines(calls.out, "burst"));
}

CASE(the_folder_has_the_programs_their_build_ids_and_the_clock)
{
	const char *extras;

	NEEDS_A_LARGE_SINK();
	sh("etmctl record --user -o capture -- ./workload fib 3");
	extras = sh("cat capture/etmctl.ini");
	sh("cmp workload capture/files/0-workload");
	EXPECT_HAS(sh("od -An -v -tx1 -N1024 workload | tr -d ' \\n'"),
		   format("%.40s", strstr(extras, "build_id=") + strlen("build_id=")));
	EXPECT_HAS(sh("etmctl decode --format ranges capture | cut -d' ' -f1"),
		   format("%llx", address_of("_start")));
	EXPECT_STREQ("", sh("find capture -perm /077"));

	/* The model's generator runs at 62.5 MHz, by a clock that the debug kernel has slowed. */
	if (on_model())
		EXPECT_EQ(62,
			  number_after(extras, "rate=") / (has_slow_clock() ? 4000000 : 1000000));
}

CASE(symbols_resolve_in_libraries_and_plugins)
{
	const char *calls;

	NEEDS_A_LARGE_SINK();
	EXPECT_REFUSAL(0, "trace begins once /",
		       QUICK "--function printf -o capture -- ./workload-pie fib 15");
	calls = decoded("calls");
	EXPECT_EQ(1, count_lines(calls, "printf"));
	EXPECT_EQ(0, count_lines(calls, "fib"));

	sh("rm -r capture; " QUICK
	   "--range leaf_a@./plugin-a.so -o capture -- ./plugins ./plugin-a.so");
	calls = decoded("calls");
	EXPECT_EQ(7, count_lines(calls, "leaf_a"));
	EXPECT_EQ(0, count_lines(calls, "enter"));

	EXPECT_REFUSAL(1, "before its first thread loaded ./plugin-b.so",
		       QUICK "--range leaf_b@./plugin-b.so -o no -- ./plugins clock");
	EXPECT_REFUSAL(1, "chosen as the program starts",
		       QUICK "--range memcpy@libc.so.6 -o no -- touch ran");
	EXPECT_STREQ("", run("ls -d no ran").out);
}

CASE(a_running_process_is_traced_and_left_as_it_was)
{
	const char *pid = sh("./workload-pie naps 99999 > /dev/null 2>&1 & echo $!");
	const char *affinity = format("grep Cpus_allowed_list /proc/%s/status", pid);
	const char *before = sh("%s", affinity), *calls;

	EXPECT_REFUSAL(0, "on CPU 0 only",
		       QUICK "--pid %s --function burst --nth 2 --duration 2 -o capture", pid);
	EXPECT_STREQ(before, sh("%s; kill %s", affinity, pid));
	calls = decoded("calls");
	EXPECT_EQ(1, count_lines(calls, "burst"));
	EXPECT_EQ(15, count_lines(calls, "fib"));
}

CASE(recording_a_process_ends_when_it_does)
{
	NEEDS_A_LARGE_SINK();
	sh("mkfifo go; sh -c 'read word < go; exec ./workload-threads thread 15' & pid=$!\n" QUICK
	   "--pid $pid -o capture 2> log & " BEGUN "echo > go; wait $!");
	EXPECT_HAS(sh("cat log"), " ended");
	EXPECT_EQ(FIB_15_CALLS, count_lines(decoded("calls"), "fib"));
	EXPECT_REFUSAL(1, "there is no process 99999", QUICK "--pid 99999 -o no");
}

CASE(the_whole_system_is_traced_until_a_signal_with_marks_from_anywhere)
{
	const char *before = settings(), *calls;

	NEEDS_A_LARGE_SINK();
	sh("mkfifo go; sh -c 'read word < go; exec ./workload fib 15' > /dev/null & old=$!\n"
	   "cp workload idle; ./idle calls 1 1 999000 & idle=$!; sleep 1\n"
	   "etmctl record --user --range fib@workload -o capture 2> log & " BEGUN
	   "etmctl mark before 1; echo > go; wait $old; etmctl mark 'a;b \"\033' -2 0x10\n"
	   "kill $!; wait $!; kill $idle");
	EXPECT_STREQ(before, settings());

	calls = decoded("calls");
	EXPECT_EQ(FIB_15_CALLS, count_lines(calls, "fib"));
	ASSERT_TRUE(strstr(calls, "before") && strstr(calls, "a;b \"\\x1b"));
	EXPECT_TRUE(strstr(calls, "before") < strstr(calls, " fib\n"));
	EXPECT_LACKS(strstr(calls, "a;b"), " fib\n");
	EXPECT_HAS(sh("cat capture/etmctl.ini"), " -2 16 ");
	EXPECT_LACKS(sh("ls capture/files"), "idle");
}

CASE(a_terminal_gets_a_progress_line)
{
	char screen[1024] = "";
	int terminal, line;

	sh("mkdir -p /dev/pts; mountpoint -q /dev/pts || mount -t devpts pts /dev/pts");
	ASSERT_EQ(0, openpty(&terminal, &line, NULL, NULL, NULL));
	run(QUICK "--range 0x10-0x20 --duration 0.3 -o capture 2>&%d", line);
	close(line);
	for (size_t used = 0; read(terminal, screen + used, sizeof(screen) - 1 - used) > 0;)
		used = strlen(screen);
	EXPECT_HAS(screen, "\retmctl: recording for ");
}

CASE(duration_ends_a_command)
{
	EXPECT_REFUSAL(0, "killed by signal 15",
		       QUICK "--range burst --duration 1 -o capture -- ./workload naps 99999");
	EXPECT_LT(0, count_lines(decoded("calls"), "burst"));
}

CASE(an_empty_capture_is_an_error_that_says_why)
{
	const char *why =
		"the capture is empty: nothing that ran on the traced CPUs passed '--user --range burst'";

	EXPECT_REFUSAL(1, why, QUICK "--range burst -o capture -- ./workload fib 1");
	EXPECT_REFUSAL(1, why, "etmctl decode capture");
}

CASE(code_that_no_file_holds_is_reported_and_can_be_supplied)
{
	struct result result = run(QUICK "-o capture -- ./plugins generated");
	const char *page = result.out;

	NEEDS_ETM4();
	NEEDS_A_LARGE_SINK();
	EXPECT_HAS(result.err, page);
	EXPECT_REFUSAL(0, "--image", "etmctl decode capture");
	result = run("printf '\\x1f\\x20\\x03\\xd5\\xc0\\x03\\x5f\\xd6' > code\n"
		     "etmctl decode --format ranges --image code@%s capture",
		     page);
	EXPECT_LACKS(result.err, "no code");
	EXPECT_HAS(result.out, format("%s %llx\n", page + 2, number_after(page, "") + 8));
}

CASE(a_full_disk_leaves_a_capture_that_says_so_and_decodes)
{
	const char *before = settings();
	struct result result;

	NEEDS_A_LARGE_SINK();
	/* The program and about 350K of its 900K of trace fit. */
	result = run(
		"mkdir disk; mount -t tmpfs -o size=$(($(stat -Lc %%s workload) + 400000)) none disk\n" QUICK
		"-C 0 --range fib -o disk/capture -- ./workload fib 26 || echo status $? >&2\n"
		"cp -r disk/capture .; umount disk");
	EXPECT_HAS(result.err, "No space left on device; the capture is cut short");
	EXPECT_HAS(result.err, "status 1");
	EXPECT_STREQ(before, settings());

	result = run("etmctl decode capture");
	EXPECT_HAS(result.err, "cut short");
	EXPECT_LT(100000, number_after(result.out, "): "));
	EXPECT_HAS(result.out, "fib");
}

CASE(a_sink_that_cannot_be_read_is_not_said_to_have_left_a_capture)
{
	struct result result;

	NEEDS_DEVICE("tmc_etr0");
	result = run(QUICK "-o capture -- mv /dev/tmc_etr0 /dev/hidden");
	sh("mv /dev/hidden /dev/tmc_etr0; cat /dev/tmc_etr0 > /dev/null");
	EXPECT_EQ(1, result.status);
	EXPECT_HAS(result.err, "; nothing was saved");
	EXPECT_STREQ("", run("ls -d capture").out);
}

CASE(what_a_killed_record_leaves_is_recognised_and_can_be_rescued)
{
	NEEDS_DEVICE("tmc_etr0");
	run(QUICK "--range fib@workload -o capture -- sh -c './workload fib 15; kill -9 $PPID'");
	EXPECT_REFUSAL(1, "cut short before any trace was saved", "etmctl decode capture");
	sh("etmctl stop -o capture --image workload");
	EXPECT_EQ(FIB_15_CALLS, count_lines(decoded("calls"), "fib"));
}

CASE(overflows_and_a_refused_buffer_are_reported)
{
	NEEDS_MODEL();
	EXPECT_REFUSAL(0, "CPU 0 (trace ID 0x10): trace was lost in 1 overflow",
		       QUICK "-C 0 -o capture -- vboard-set 0 overflow 50");

	/* The kernel warns of the allocation. */
	self->baseline.excused = true;
	EXPECT_REFUSAL(1, "ask for less with --buffer-size",
		       QUICK "-C 0 --buffer-size 2G -o no -- ./workload fib 1");
}

TEST_HARNESS_MAIN
