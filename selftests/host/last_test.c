// SPDX-License-Identifier: GPL-2.0
/* decode --last: the way to the end of a capture. */
#include "outputs.h"

CASE(last_shows_the_way_to_a_caught_fault)
{
	struct result result;

	use_captures();
	result = run(DECODE "--last 4 crash | sed -E 's/^ *[0-9.]+  //'");
	EXPECT_STREQ("", result.err);
	EXPECT_HAS(result.out,
		   "got signal 11 (Segmentation fault) for address 0x0.\n\nLast 4 calls:\n");
	EXPECT_HAS(result.out, "(flow)]\nleaf\nleaf\nleaf\nfault\n\n");
	EXPECT_HAS(result.out,
		   format("first:\n  fault at flow.c:%u\n  doomed at flow.c:%u\n  main at ",
			  line_in(SOURCE, "/* the fault */"), line_in(SOURCE, "/* its caller */")));
	EXPECT_HAS(result.out, "  _start\n\nFaulting instruction:\n");
	EXPECT_HAS(result.out,
		   format("str w1, [x0]\n  ./" SOURCE ":%u", line_in(SOURCE, "/* the fault */")));
}

CASE(last_shows_who_called_a_null_pointer)
{
	unsigned int line = line_in(SOURCE, "the stray call");

	use_captures();
	EXPECT_HAS(
		sh(DECODE "--last 2 stray"),
		format("first:\n  [no code]\n  stray at flow.c:%u\n  stray at flow.c:%u (50 times)\n  main at ",
		       line, line - 2));
}

CASE(last_completes_a_wrapped_stack_and_reports_a_miss)
{
	struct result result;

	use_captures();
	result = run(DECODE "--last 4 ring");
	EXPECT_HAS(result.out, "\n  [unwound from the stack in memory]\n  main at flow.c:");
	EXPECT_HAS(result.err, "the buffer wrapped");

	result = run(DECODE "--last 4 missed");
	EXPECT_HAS(result.out, "Last 3 calls:");
	EXPECT_LACKS(result.out, "Faulting instruction");
	EXPECT_HAS(strstr(result.out, "Missed; it happened at:") ?: "", " fault+0x");
	EXPECT_HAS(result.err, "a miss");
}

CASE(last_works_on_other_captures)
{
	use_captures();
	EXPECT_HAS(sh(DECODE "--last 2 reached"), "reached after_longjmp.");
	EXPECT_HAS(strstr(sh(DECODE "--last 2 reached"), "Instruction reached:") ?: "",
		   " after_longjmp+0x0 ");
	EXPECT_HAS(strstr(sh(DECODE "--last 2 died"), "ends in a fault at:") ?: "", " fault+0x");
	/* An interrupt may come just after the last instruction. */
	EXPECT_HAS(sh(DECODE "--last 1 filtered | grep -vF '[irq]'"),
		   "landed\n\nCall stack, innermost first:\n  dive at ");
	EXPECT_REFUSAL(2, "--last", DECODE "--last 0 hot");
	EXPECT_REFUSAL(2, "leave out --format", DECODE "--last 1 --format calls hot");
}

int main(int argc, char **argv)
{
	return run_with_captures(argc, argv, "host/outputs-setup");
}
