// SPDX-License-Identifier: GPL-2.0
/* The flight recorder at a kernel oops. No other suite should have to run on that kernel after. */
#include "lib/board-test.h"

#define CPU 1

static void prepare_to_oops(void)
{
	sh("[ -e /proc/etmctl-oops ] || /sbin/insmod data/oops.ko; echo 0 > /proc/sys/kernel/panic_on_oops");
}

static void recover(void)
{
	sh("echo 1 > /proc/sys/kernel/panic_on_oops; dmesg -c | grep -q 'NULL pointer'");
}

CASE(an_oops_freezes_before_its_report_is_printed)
{
	const char *hit, *calls;

	NEEDS_MODEL();
	prepare_to_oops();
	put_all(CPU, "mode=88000000; syncfreq=8");
	begin_trace(CPU);
	sh("echo data-abort 0 > " FREEZE_ON "; ! taskset 2 cat /proc/etmctl-oops");
	recover();

	hit = sh("cat " FROZEN);
	EXPECT_HAS(hit, "cause=oops cpu=1 ");
	EXPECT_HAS(hit, " address=0x48 ");
	EXPECT_GT(32, number_after(hit, "pc=") - kernel_symbol("oops_on_purpose"));
	sh("etmctl stop -o capture; echo none > " FREEZE_ON);
	calls = sh("etmctl decode --format calls capture | sed -n '/ oops_on_purpose$/,$p'");
	EXPECT_HAS(calls, "do_mem_abort");
	EXPECT_LACKS(calls, "printk");
}

CASE(an_oops_is_caught_in_its_module)
{
	struct result result;

	NEEDS_MODEL();
	prepare_to_oops();
	result = run(
		"etmctl record --kernel --no-timestamps --stop-on data-abort -o capture -- cat /proc/etmctl-oops");
	recover();
	EXPECT_HAS(result.err, "froze at 0xffff");
	EXPECT_LACKS(result.err, "missed");
	EXPECT_HAS(sh("etmctl decode --last 5 capture"), "oops");
}

TEST_HARNESS_MAIN
