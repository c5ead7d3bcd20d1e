// SPDX-License-Identifier: GPL-2.0
/* The flight recorder at a kernel oops. No other suite should have to run on that kernel after. */
#include "lib/board-test.h"

#define CPU 1

#define USER_ONLY (is_armv7() ? "mode=40000000" : USER_STARTED)

static void prepare_to_oops(void)
{
	sh("[ -e /proc/etmctl-oops ] || /sbin/insmod data/oops.ko; echo 0 > /proc/sys/kernel/panic_on_oops");
}

static void recover(void)
{
	sh("echo 1 > /proc/sys/kernel/panic_on_oops; dmesg -c | grep -q 'Internal error: Oops'");
}

static bool is_running(void)
{
	const u64 programming = BIT(10);

	return is_armv7() ? !(model_register(CPU, "ETMCR") & programming) :
			    model_register(CPU, "TRCPRGCTLR");
}

CASE(an_oops_freezes_before_its_report_is_printed)
{
	const char *hit, *calls;

	NEEDS_MODEL();
	prepare_to_oops();
	set_files(CPU, is_armv7() ? "mode=80000000; sync_freq=100" : "mode=88000000; syncfreq=8");
	begin_trace(CPU);
	sh("echo data-abort 0 > " FREEZE_ON "; ! taskset 2 cat /proc/etmctl-oops");
	recover();

	hit = sh("cat " FROZEN);
	EXPECT_HAS(hit, "cause=oops cpu=1 ");
	EXPECT_HAS(hit, " address=0x48 ");
	EXPECT_GT(32, number_after(hit, "pc=") - kernel_symbol("oops_on_purpose"));
	sh("etmctl stop -o capture; echo none > " FREEZE_ON);
	calls = sh("etmctl decode --format calls capture | sed -n '/ oops_on_purpose$/,$p'");
	EXPECT_HAS(calls, is_armv7() ? "do_DataAbort" : "do_mem_abort");
	/* It is inside the first, which has yet to reach a console. */
	EXPECT_EQ(1, count_lines(calls, "_printk") + count_lines(calls, "printk"));
	/* 5.10, whose function has the second name, tells of a line only on its way there. */
	EXPECT_LACKS(calls, count_lines(calls, "printk") ? "console_write" : "console_unlock");
}

/* Only one CPU is traced, since another could fill a small sink before the freeze. */
CASE(an_oops_is_caught_in_its_module)
{
	struct result result;

	NEEDS_MODEL();
	prepare_to_oops();
	result = run(
		"etmctl record -C 1 --kernel --no-timestamps --stop-on data-abort -o capture -- cat /proc/etmctl-oops");
	recover();
	EXPECT_HAS(result.err, is_armv7() ? "froze at 0xbf" : "froze at 0xffff");
	EXPECT_LACKS(result.err, "missed");
	EXPECT_HAS(result.err, "caused an oops for address 0x48;");
	EXPECT_HAS(sh("etmctl decode --last 5 capture"), "first:\n  oops_on_purpose\n");
}

CASE(any_oops_is_a_crash)
{
	struct result result;

	NEEDS_MODEL();
	prepare_to_oops();
	result = run(
		"etmctl record -C 1 --kernel --no-timestamps --stop-on crash -o capture -- cat /proc/etmctl-bug");
	recover();
	EXPECT_HAS(result.err, "caused an oops;");
	EXPECT_LACKS(result.err, "missed");
	EXPECT_HAS(sh("etmctl decode --last 5 capture"), "first:\n  bug_on_purpose\n");
}

CASE(trace_goes_on_after_an_oops_that_is_not_watched)
{
	NEEDS_MODEL();
	prepare_to_oops();
	set_files(CPU, USER_ONLY);
	begin_trace(CPU);
	sh("echo data-abort 0 > " FREEZE_ON "; ! taskset 2 cat /proc/etmctl-bug");
	recover();
	allow_deep_idle(false);
	for (int tries = 0; tries < 300 && !is_running(); tries++)
		usleep(100000);
	allow_deep_idle(true);

	EXPECT_STREQ("no", sh("cat " FROZEN));
	run_on(CPU, "steps ab");
	EXPECT_STREQ("ab", steps_in(end_trace()));
}

CASE(a_message_after_an_earlier_oops_silences_nothing)
{
	NEEDS_MODEL();
	prepare_to_oops();
	sh("! cat /proc/etmctl-oops");
	recover();
	set_files(CPU, USER_ONLY);
	begin_trace(CPU);
	sh("echo crash 0 > " FREEZE_ON "; echo a message > /dev/kmsg");
	run_on(CPU, "steps ab");
	EXPECT_STREQ("ab", steps_in(end_trace()));
}

TEST_HARNESS_MAIN
