// SPDX-License-Identifier: GPL-2.0
/* Claim tags that an earlier kernel or a debugger has left. */
#include "lib/board-test.h"

#define CPU 0

/* Leaves the unit as a kernel does that crashes while it traces, with no driver loaded. */
static void crash_in_mid_run(void)
{
	sh("vboard-set %d keep-power 1", CPU);
	activate_a_sink();
	set_files(CPU, USER_STARTED "; enable_source=1");
	load_driver(NULL);
	sh("vboard-set %d abandon", CPU);
}

CASE(a_unit_that_a_crashed_kernel_left_running_is_stopped_and_traces_again)
{
	NEEDS_MODEL();
	crash_in_mid_run();
	load_driver(OURS);
	EXPECT_HAS(sh("vboard-regs %d", CPU), "TRCPRGCTLR=0x0\nTRCPDCR=0x0\nTRCCLAIMCLR=0x0");
	EXPECT_HAS(sh("etmctl doctor"), "ok:      CPU 0 reaches");
	set_files(CPU, USER_STARTED);
	EXPECT_STREQ("ab", steps_in(trace(CPU, "steps ab")));
}

CASE(a_unit_that_a_debugger_has_claimed_too_is_left_running)
{
	NEEDS_MODEL();
	crash_in_mid_run();
	sh("vboard-set %d debugger 1", CPU);
	load_driver(OURS);
	EXPECT_EQ(1, model_register(CPU, "TRCPRGCTLR"));
	EXPECT_STREQ("0x1", get_file(CPU, "mgmt/trcclaimclr"));
	EXPECT_HAS(run("etmctl doctor").out, "problem: CPU 0: a debugger has claimed");
	EXPECT_LACKS(run("etmctl doctor").out, "CPU 0 reaches");

	sh("vboard-set %d debugger 0", CPU);
	set_files(CPU, USER_STARTED);
	EXPECT_STREQ("ab", steps_in(trace(CPU, "steps ab")));
}

CASE(a_self_hosted_claim_that_is_not_ours_is_not_blamed_on_a_debugger)
{
	const char *report;

	NEEDS_MODEL();
	sh("vboard-set %d keep-power 1", CPU);
	activate_a_sink();
	set_files(CPU, USER_STARTED "; enable_source=1");
	EXPECT_HAS(sh("etmctl doctor"), "ok:      CPU 0 reaches");
	set_files(CPU, "enable_source=0");

	sh("vboard-set %d abandon", CPU);
	activate_a_sink();
	EXPECT_EQ(EBUSY, set_file(CPU, "enable_source", "1"));
	EXPECT_HAS(get_file(CPU, "last_error"), "other software");
	EXPECT_LACKS(get_file(CPU, "last_error"), "debugger");
	report = sh("etmctl doctor");
	EXPECT_HAS(report, "warning: CPU 0: perf or other software has claimed its unit");
	EXPECT_LACKS(report, "CPU 0 reaches");

	load_driver(OURS);
	EXPECT_HAS(sh("etmctl doctor"), "ok:      CPU 0 reaches");
}

CASE(doctor_says_that_mainline_hides_the_claim_tags)
{
	EXPECT_LACKS(sh("etmctl doctor"), "claim");
	SKIP_UNLESS(!has_device("ete0") || !is_linux_5_10(), "5.10 has no driver for an ETE");
	load_driver(MAINLINE);
	EXPECT_HAS(sh("etmctl doctor"), "warning: this driver does not show claim tags");
}

TEST_HARNESS_MAIN
