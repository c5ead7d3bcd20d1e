// SPDX-License-Identifier: GPL-2.0
/* When a layer is missing, etmctl and its doctor say which, and what to do, and change nothing. */
#include "lib/board-test.h"

#define RECORD "etmctl record --user -o capture -- touch ran"

static const char *board_state(void)
{
	return format("%s\n%s", all_files(0),
		      run("cd " DEVICES "; grep . */enable_s* */buffer_size; ls \"$OLDPWD\"").out);
}

CASE(a_healthy_board_has_no_complaint)
{
	const char *report = sh("etmctl doctor%s",
				has_configurations() ? "" : " | grep -v 'they need Linux 6.1'");

	EXPECT_HAS(report, "the ETM driver is coresight-etmx");
	EXPECT_LACKS(report, "problem");
	EXPECT_LACKS(report, "warning");
}

CASE(no_driver)
{
	load_driver(NULL);
	EXPECT_REFUSAL(1, "no ETM driver is loaded; run 'modprobe coresight-etmx'", RECORD);
	EXPECT_HAS(run("etmctl doctor").out, "no ETM driver is loaded");
	EXPECT_EQ(1, run("etmctl doctor").status);
	EXPECT_NE(0, run("test -e ran || test -e capture").status);
}

CASE(no_coresight_core)
{
	const char *others = sh("cd /sys/module/coresight/holders; ls | grep -v etm | xargs");

	NEEDS_MODEL();
	load_driver(NULL);
	sh("/sbin/rmmod %s coresight", others);
	EXPECT_HAS(run("etmctl doctor").out, "the CoreSight core is not loaded");
	sh("/sbin/modprobe -a %s", others);
}

CASE(no_sink)
{
	const char *before;

	NEEDS_MODEL();
	sh("/sbin/rmmod coresight-tmc");
	before = board_state();
	EXPECT_REFUSAL(1, "has no driver; run 'modprobe coresight-tmc'", RECORD);
	EXPECT_REFUSAL(1, "no sink can be reached", "etmctl start");
	EXPECT_HAS(run("etmctl doctor").out, "modprobe coresight-tmc");
	EXPECT_STREQ(before, board_state());
	sh("/sbin/modprobe coresight-tmc");
}

CASE(a_sink_out_of_reach)
{
	EXPECT_REFUSAL(1, "cannot reach an on-chip sink called tpiu0; it reaches ",
		       "etmctl start --sink tpiu0");
}

CASE(no_permission)
{
	const char *before = board_state();
	struct result result = as_nobody(RECORD);

	EXPECT_EQ(1, result.status);
	EXPECT_HAS(result.err, "no permission to control the trace units; run etmctl as root");
	EXPECT_HAS(as_nobody("etmctl set --user").err, "run etmctl as root");
	EXPECT_HAS(as_nobody("etmctl show").err, "run etmctl as root");
	EXPECT_HAS(as_nobody("etmctl list").out, "CPU 0: etm0");
	EXPECT_HAS(as_nobody("etmctl doctor").out, "only root can trace");
	EXPECT_STREQ(before, board_state());
}

CASE(a_folder_that_holds_a_capture)
{
	const char *before, *sums;

	record("--user", "fib 3");
	before = board_state();
	sums = sh("find capture -type f -exec md5sum {} +");
	EXPECT_REFUSAL(1, "capture already holds a capture; remove it, or choose another", RECORD);
	EXPECT_STREQ(before, board_state());

	sh("etmctl start");
	EXPECT_REFUSAL(1, "already holds a capture", "etmctl stop -o capture");
	EXPECT_STREQ("1", get_file(0, "enable_source"));
	EXPECT_STREQ(sums, sh("find capture -type f -exec md5sum {} +"));
}

CASE(a_command_that_cannot_run)
{
	const char *before = board_state();

	EXPECT_REFUSAL(1, "cannot run ./absent: No such file",
		       "etmctl record -o capture -- ./absent");
	EXPECT_REFUSAL(1, "did you mean fib?",
		       "etmctl record --range fibb -o capture -- ./workload fib 3");
	EXPECT_STREQ(before, board_state());
}

CASE(a_run_in_progress_or_none)
{
	EXPECT_REFUSAL(1, "nothing is tracing; run 'etmctl start'", "etmctl stop -o capture");
	sh("etmctl start -C 0");
	EXPECT_REFUSAL(1, "CPU 0 is already tracing; run 'etmctl stop'", RECORD);
	EXPECT_HAS(sh("etmctl doctor"), "is in use: CPUs are tracing into it");
}

CASE(a_buffer_that_is_being_read)
{
	NEEDS_DEVICE("tmc_etf0");
	sh("etmctl start --sink tmc_etf0; etmctl stop --discard");
	EXPECT_HAS(sh("exec 3< /dev/tmc_etf0; etmctl doctor"),
		   "buffer tmc_etf0 is in use: process");
}

CASE(a_buffer_that_cannot_be_allocated)
{
	const char *before = board_state();

	NEEDS_MODEL();
	/* The kernel's allocator warns about a request of this size. */
	self->baseline.excused = true;
	EXPECT_REFUSAL(1, "ask for less with --buffer-size", "etmctl start --buffer-size 2G");
	EXPECT_STREQ(before, board_state());
}

CASE(a_bad_core_is_skipped_unless_it_is_asked_for)
{
	static const char *const faults[][2] = {
		{ "forbidden", "forbidden by authentication" },
		{ "debugger", "a debugger has claimed" },
		{ "never-idle", "TRCSTATR.IDLE never rose" },
	};

	NEEDS_MODEL();
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++) {
		struct result result;

		sh("rm -rf capture; vboard-set 0 defaults; vboard-set 0 %s 1", faults[i][0]);
		EXPECT_REFUSAL(1, faults[i][1], "etmctl start -C 0-1");
		EXPECT_STREQ("0", get_file(1, "enable_source"));

		result = run("etmctl record --user -o capture -- ./workload fib 15");
		EXPECT_HAS(result.err, "skipping CPU 0");
		EXPECT_HAS(result.err, faults[i][1]);
		EXPECT_EQ(FIB_15_CALLS, count_lines(decoded("calls"), "fib"));
	}
}

CASE(doctor_names_each_bad_core)
{
	NEEDS_MODEL();
	sh("vboard-set 0 forbidden 1");
	EXPECT_HAS(sh("etmctl doctor"), "problem: CPU 0: trace is forbidden by authentication");
	sh("vboard-set 1 debugger 1");
	EXPECT_HAS(run("etmctl doctor").out, "problem: CPU 1: a debugger has claimed");
	EXPECT_EQ(1, run("etmctl doctor").status);
	set_online(1, false);
	EXPECT_HAS(run("etmctl doctor").out, "problem: CPU 1: it is offline");
}

CASE(hidden_kernel_addresses)
{
	const char *knob = "/proc/sys/kernel/kptr_restrict", *before = sh("cat %s", knob);

	write_file(knob, "2");
	EXPECT_HAS(sh("etmctl doctor"), "kernel addresses are hidden");
	EXPECT_REFUSAL(1, "kptr_restrict", "etmctl set --range ksys_write");
	write_file(knob, before);
}

TEST_HARNESS_MAIN
