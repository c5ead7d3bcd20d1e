// SPDX-License-Identifier: GPL-2.0
/*
 * 32-bit processes on an arm64 kernel. The captures are made once for all cases; $RECORDED may
 * name a folder that selftests/programs/setup-aarch32 has filled.
 */
#include "lib/host-test.h"

#define DECODE "etmctl decode "
#define PATH   "$TOP/selftests/armv7/path "

static const char *folded(const char *options, const char *capture)
{
	return sh(DECODE "--format folded %s captures/%s", options, capture);
}

/* How many things agree with a run of @program under qemu-user. */
static u64 agreeing(const char *mode, const char *program)
{
	const char *out = sh(
		"QEMU_LD_PREFIX=/usr/arm-linux-gnueabihf perl $TOP/selftests/programs/truth.pl %s %s . captures/%s ./%s",
		mode, program, program, program);

	if (strchr(out, '\n'))
		fail_case("%s", out);
	return strtoull(out, NULL, 10);
}

CASE(every_instruction_is_the_one_in_qemus_log)
{
	static const char *const runs[][2] = {
		{ "thumb", "thumb" },
		{ "arm", "arm" },
		{ "thumb", "return-stack" },
	};

	use_captures();
	for (size_t i = 0; i < ARRAY_SIZE(runs); i++) {
		EXPECT_LT(20000, number_after(sh(PATH "%s | tee log | wc -l", runs[i][0]), ""));
		EXPECT_STREQ("", sh(PATH "%s captures/%s | cmp - log 2>&1 || true", runs[i][0],
				    runs[i][1]));
	}
}

CASE(calls_and_stacks_agree_with_qemu_and_gdb)
{
	use_captures();
	EXPECT_LE(20, agreeing("calls", "shop"));
	EXPECT_LE(20, agreeing("stacks", "shop"));
}

CASE(each_way_to_return_is_known)
{
	static const char *const captures[] = { "thumb", "arm", "linked", "frames" };

	use_captures();
	for (size_t i = 0; i < ARRAY_SIZE(captures); i++) {
		const char *stacks = folded("", captures[i]);

		EXPECT_EQ(1973,
			  count_lines(sh(DECODE "--format calls captures/%s", captures[i]), "fib"));
		EXPECT_HAS(stacks, ";main;mix;wrapper;step ");
		EXPECT_HAS(stacks, ";main;mix;landed ");
		EXPECT_HAS(stacks, ";main;end ");
		/* Only a stack that unwinds call by call has so many of this depth. */
		EXPECT_STREQ(
			"4",
			sh(DECODE
			   "--format calls --within fib captures/%s | grep -cE '[0-9] {6}fib$'",
			   captures[i]));
	}
}

CASE(stubs_are_hidden_or_named)
{
	use_captures();
	EXPECT_HAS(folded("", "linked"), ";mix;snprintf ");
	EXPECT_LACKS(folded("", "linked"), "@plt");
	EXPECT_HAS(folded("--plt", "linked"), ";mix;snprintf@plt 3\n");
	EXPECT_LACKS(folded("", "thumb"), ";_init;__memcpy");
}

CASE(thumb_code_has_its_lines_and_inlined_functions)
{
	const char *coverage;

	use_captures();
	coverage = sh(DECODE "--format lcov --binary thumb captures/thumb");
	EXPECT_HAS(coverage, "\nFNDA:1973,fib\n");
	EXPECT_HAS(coverage, "\nFNDA:0,fault\n");
	EXPECT_HAS(coverage,
		   format("\nDA:%s,5\n",
			  sh("grep -n 'value << 2' $TOP/selftests/armv7/sample.c | cut -d: -f1")));
	EXPECT_HAS(folded("--inlines", "thumb"), ";step;clamp (inlined) ");
	EXPECT_STREQ(
		sh(DECODE "--format folded captures/thumb | awk '{ n += $NF } END { print n }'"),
		sh(DECODE
		   "--format folded --inlines captures/thumb | awk '{ n += $NF } END { print n }'"));
	EXPECT_REFUSAL(1, "only such code has profiles",
		       DECODE "--format bolt --binary thumb captures/thumb");
}

CASE(system_calls_signals_and_the_vdso_are_followed)
{
	use_captures();
	EXPECT_HAS(folded("", "kernel"), ";ask_kernel;getppid;[system call];el0t_32_sync;");
	EXPECT_HAS(folded("", "signal"), ";[signal];handler ");
	EXPECT_HAS(folded("", "signal"), ";__vdso_clock_gettime64 ");
	EXPECT_HAS(folded("", "signal"), ";main;ask_kernel;landed ");
	EXPECT_HAS(sh(DECODE "captures/signal"), "Losses: none");
}

CASE(windows_hold_just_what_was_asked_for)
{
	const char *own = DECODE
		"--format instructions captures/points | grep -E '  [0-9a-f]{5}  '";

	use_captures();
	EXPECT_EQ(1, count_lines(sh(DECODE "--format calls captures/nth"), "step"));
	/* That is the seventh. */
	EXPECT_HAS(sh(DECODE "--format instructions captures/nth"), ", #7\n");
	EXPECT_HAS(folded("", "library"), ";compare ");
	EXPECT_LACKS(folded("", "library"), "fib");

	EXPECT_HAS(sh("%s | sed -n 1p", own), "  step+0x0  ");
	EXPECT_HAS(sh("%s | tail -n 1", own), "  landed+0x0  ");
	EXPECT_HAS(sh("cat captures/points.err"),
		   format(" %s instructions", sh("%s | wc -l", own)));
	EXPECT_HAS(sh("cat captures/set.err"), "step has a computed jump");
	EXPECT_HAS(sh("cat captures/probe.err"), "the kernel cannot safely set a probe");
}

CASE(a_crash_has_its_instruction_and_its_callers)
{
	const char *source = "grep -n '%s' $TOP/selftests/armv7/sample.c | cut -d: -f1", *report;

	use_captures();
	report = sh(DECODE "--last 3 captures/crash");
	EXPECT_HAS(report, format("  fault at sample.c:%s\n  main at sample.c:%s\n",
				  sh(source, "nowhere = 1"), sh(source, "action();")));
	EXPECT_HAS(strstr(report, "Faulting instruction:") ?: "", "  str ");
}

int main(int argc, char **argv)
{
	return run_with_captures(argc, argv, "programs/setup-aarch32");
}
