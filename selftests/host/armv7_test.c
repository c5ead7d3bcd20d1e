// SPDX-License-Identifier: GPL-2.0
/*
 * The model's PTMs and ETMv3.5, driven by mainline's driver, decoded by libopencsd and held against
 * qemu-user's log. $RECORDED may name a folder that selftests/armv7/setup has filled.
 */
#include "lib/host-test.h"

#define DECODE "etmctl decode --image thumb "
#define PATH   "$TOP/selftests/armv7/path "

static const char *const cores[] = { "a15", "a9", "a7" };

#define for_each_core(core) \
	for (const char *const *core = cores; core < cores + ARRAY_SIZE(cores); core++)

/* Nothing, if the same instructions ran as under qemu-user. */
static const char *difference(const char *program, const char *core, const char *capture)
{
	return sh("[ -e %s.log ] || " PATH "%s > %s.log; [ $(wc -l < %s.log) -gt 20000 ]\n" PATH
		  "%s %s/%s --image %s | cmp - %s.log 2>&1 || true",
		  program, program, program, program, program, core, capture, program, program);
}

static int calls_of(const char *core, const char *capture, const char *function)
{
	return count_lines(run(DECODE "--format calls %s/%s", core, capture).out, function);
}

CASE(each_cpu_traces_every_instruction_of_thumb_and_arm_code)
{
	use_captures();
	for_each_core(core) {
		EXPECT_STREQ("", difference("thumb", *core, "thumb-0"));
		EXPECT_STREQ("", difference("thumb", *core, "thumb-1"));
		EXPECT_STREQ("", difference("arm", *core, "arm-0"));
		EXPECT_STREQ("", difference("arm", *core, "arm-1"));
		EXPECT_EQ(1973, calls_of(*core, "thumb-1", "fib"));
	}
}

CASE(no_feature_changes_the_path)
{
	const char *bytes = DECODE "%s/%s | sed -nE '1s/.* ([0-9]+) bytes/\\1/p'";

	use_captures();
	for_each_core(core) {
		u64 plain = number_after(sh(bytes, *core, "thumb-0"), "");

		EXPECT_STREQ("", difference("thumb", *core, "cycles"));
		EXPECT_STREQ("", difference("thumb", *core, "times"));
		EXPECT_STREQ("", difference("thumb", *core, "broadcast"));
		EXPECT_LT(plain * 1.2, number_after(sh(bytes, *core, "broadcast"), ""));
		if (same(*core, "a7"))
			continue;
		EXPECT_STREQ("", difference("thumb", *core, "return-stack"));
		EXPECT_GT(plain * 0.9, number_after(sh(bytes, *core, "return-stack"), ""));
	}
}

/* A Cortex-A9's are in Gray code. */
CASE(timestamps_rise)
{
	use_captures();
	for_each_core(core) {
		sh(DECODE "--format events %s/times | sed -n 's/^timestamp //p' > stamps", *core);
		EXPECT_LT(20, number_after(sh("uniq stamps | wc -l"), ""));
		EXPECT_EQ(0, run("sort -nc stamps").status);
	}
}

CASE(start_and_stop_points_counters_and_the_sequencer_choose_what_is_traced)
{
	use_captures();
	for_each_core(core) {
		EXPECT_EQ(30, calls_of(*core, "start-stop", "step"));
		EXPECT_EQ(1, calls_of(*core, "start-stop", "landed"));
		EXPECT_EQ(0, calls_of(*core, "start-stop", "fib"));
		EXPECT_STREQ(sh(DECODE "--format calls %s/start-stop", *core),
			     sh(DECODE "--format calls %s/etb", *core));

		EXPECT_EQ(10, calls_of(*core, "counter", "wrapper"));
		EXPECT_STREQ("0x46 0x0", sh("cat %s/half-counted/live", *core));

		EXPECT_EQ(30, calls_of(*core, "sequencer", "step"));
		EXPECT_EQ(1, calls_of(*core, "sequencer", "fib"));
		EXPECT_EQ(0, calls_of(*core, "sequencer", "__libc_start_main"));
		EXPECT_STREQ("0x0 0x2", sh("cat %s/sequencer/live", *core));
	}
}

CASE(an_overflow_is_reported)
{
	use_captures();
	for_each_core(core)
		EXPECT_HAS(sh(DECODE "%s/overflow", *core), "trace was lost in 1 overflow");
}

CASE(the_kernel_runs_inside_its_exceptions)
{
	use_captures();
	for_each_core(core) {
		const char *stacks = sh(DECODE "--image vmlinux --format folded %s/kernel", *core);

		EXPECT_HAS(stacks, ";main;ask_kernel;getppid;[exception 10];[no code];vector_");
		EXPECT_HAS(stacks, ";[exception 14];[no code];__irq_svc;");
		EXPECT_HAS(stacks, ";main;ask_kernel;landed ");
		EXPECT_STREQ(
			"10",
			sh(DECODE
			   "--image vmlinux --format calls --within ask_kernel %s/kernel | grep -c ' sys_getppid$'",
			   *core));
	}
}

CASE(mainline_loses_the_trace_in_dormant_mode)
{
	use_captures();
	for_each_core(core) {
		EXPECT_EQ(1973, calls_of(*core, "awake", "fib"));
		EXPECT_EQ(0, calls_of(*core, "dormant", "fib"));
		EXPECT_LT(0, number_after(sh("cat %s/power-downs", *core), ""));
	}
}

/* It writes the OS lock before the software lock is open, and does not ask what a core has. */
CASE(mainline_commits_these_violations)
{
	use_captures();
	EXPECT_STREQ("locked=0x300", sh("cat a15/violations"));
	EXPECT_STREQ("absent=0x240 locked=0x300", sh("cat a9/violations"));
	EXPECT_STREQ("locked=0x300 junk=ETMTECR2", sh("cat a7/violations"));
}

/* Nearly all of them are the C library's. */
CASE(a_trigger_stops_at_every_return_that_objdump_shows)
{
	const char *result;

	use_captures();
	result = sh("$TOP/selftests/armv7/returns ./thumb");
	EXPECT_LACKS(result, "objdump");
	EXPECT_LT(50, number_after(result, ""));
}

CASE(the_template_makes_a_bare_board_trace_on_each_cpu)
{
	write_file(
		"script",
		"for cpu in 0 1; do etmctl record -C $cpu --range fib -o /mnt/cpu$cpu -- /usr/libexec/etmctl/workload fib 15; done\n");
	sh("$TOP/tools/vboard/run --board a15-bare --overlay $TOP/dts/template-armv7.dtso --share . -- sh -e /mnt/script");
	EXPECT_EQ(1973, count_lines(sh("etmctl decode --format calls cpu0"), "fib"));
	EXPECT_EQ(1973, count_lines(sh("etmctl decode --format calls cpu1"), "fib"));
}

CASE(perfs_recordings_decode)
{
	use_captures();
	EXPECT_STREQ("", difference("thumb", "a15", "perf.data"));
	EXPECT_STREQ("", difference("thumb", "a7", "perf.data"));
}

CASE(etmctl_for_armhf_decodes_the_same)
{
	static const char *const formats[] = { "summary", "calls", "folded", "ranges",
					       "instructions" };

	use_captures();
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		EXPECT_EQ(0, run(DECODE "--format %s a15/times | cmp - a15/on-board.%s", formats[i],
				 formats[i])
				     .status);
	EXPECT_STREQ(sh("cat a15/on-board.sample"),
		     sh("etmctl decode --format calls samples/capture-v3-whole"));
}

int main(int argc, char **argv)
{
	return run_with_captures(argc, argv, "armv7/setup");
}
