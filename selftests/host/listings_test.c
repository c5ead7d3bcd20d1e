// SPDX-License-Identifier: GPL-2.0
/* What decode prints for people: calls, the summary, instructions and packets. */
#include "outputs.h"

/* How many of @paths end in the kernel's entry for @kind, which has an older name in 5.10. */
static int count_entries(const struct strings *paths, const char *before, const char *kind)
{
	const char *prefix = board_kernel_is("5.10") ? "el0_" : "el0t_64_";

	return count_endings(paths, format("%s > %s%s", before, prefix, kind));
}

CASE(calls_of_user_code_are_in_their_places)
{
	struct strings paths;

	use_captures();
	paths = paths_of("user");
	expect_known_calls(_metadata, &paths);
	EXPECT_EQ(1, count_endings(&paths, "> [mark 7 -9: halfway]"));
	EXPECT_STREQ("", run(DECODE "--format calls user").err);
}

CASE(calls_are_in_their_places_with_the_kernel_between)
{
	struct strings paths;

	use_captures();
	paths = paths_of("both");
	expect_known_calls(_metadata, &paths);
	EXPECT_EQ(40, count_endings(&paths, "> __arm64_sys_sched_setaffinity"));
	EXPECT_EQ(40, count_entries(&paths, "> hop > sched_setaffinity > [system call]", "sync"));
	EXPECT_LT(0, count_entries(&paths, "> [irq]", "irq"));
	list_for_each(path, &paths) {
		ASSERT_FALSE(strstr(*path, "[unknown]"))
		TH_LOG("%s", *path);
	}
}

CASE(calls_are_in_order_of_time_under_their_cpu)
{
	use_captures();
	sh(DECODE "--format calls user > calls; grep -v ^CPU calls | cut -c-14 | sort -cn");
	EXPECT_STREQ(
		"20 20",
		sh("awk '/^CPU/ { cpu = $2 } / hopped$/ { n[cpu]++ } END { print n[0], n[1] }' calls"));
}

CASE(calls_keep_their_depth_across_a_filters_gaps)
{
	use_captures();
	EXPECT_STREQ("CPU 0 (trace ID 0x10):\n"
		     "  use_library\n"
		     "    compare\n"
		     "    compare\n"
		     "    compare\n"
		     "  dive\n"
		     "    dive\n"
		     "      dive\n"
		     "        dive\n"
		     "          dive\n"
		     "            dive\n"
		     "        landed",
		     sh(DECODE "--format calls filtered"));
}

CASE(too_deep_a_stack_is_reported_and_loses_no_call)
{
	struct result result;

	use_captures();
	result = run(DECODE "--format calls deep | grep -c ' deep$'");
	EXPECT_STREQ("100100", result.out);
	EXPECT_HAS(result.err, "more than 100000 deep");
	EXPECT_STREQ("1001",
		     sh(DECODE
			"--format folded deep | awk -F';' 'NF > n { n = NF } END { print n }'"));
}

CASE(the_summary_says_what_was_traced_and_lost)
{
	const char *summary;

	use_captures();
	summary = sh(DECODE "--top 30 hot");
	EXPECT_HAS(summary, "Traced: ./flow hot\n");
	EXPECT_HAS(summary, "Losses: none\n");
	EXPECT_HAS(summary, " 900       900  often");
	EXPECT_EQ(number_after(sh(DECODE "--format dinero hot | echo n=$(wc -l)"), "n="),
		  number_after(summary, "CPU 1 (trace ID 0x12): "));
	EXPECT_LT(1000, number_after(summary, "exceptions, "));
	EXPECT_HAS(sh(DECODE "--tid $(sed -n 's/^thread=//p' user/etmctl.ini | tail -n 1) user"),
		   " bytes (other threads only)\n");
	EXPECT_HAS(sh(DECODE "ring"), "Losses:\n  tmc_etr0: the buffer wrapped");
}

CASE(instructions_have_their_function_line_and_text)
{
	const char *wanted = format(" fault\\+0x[0-9a-f]+ +flow.c:%u +adrp x",
				    line_in(SOURCE, "/* the fault */"));

	use_captures();
	sh(DECODE
	   "--format instructions died > out; grep -qE '%s' out; tail -n 1 out | grep -F '[data fault]'",
	   wanted);
	EXPECT_STREQ(sh(DECODE "--format dinero died | cut -d' ' -f2 | cksum"),
		     sh("awk '!/^CPU/ && $2 !~ /^\\[/ { print $2 }' out | cksum"));
}

CASE(packets_agree_with_trc_pkt_lister_and_need_no_code)
{
	const char *kinds = "grep -oE 'I_[A-Z0-9_]+ :' | grep -v NOT_SYNC | cksum";

	use_captures();
	sh("trc_pkt_lister -ss_dir hot -logfilename theirs > /dev/null; grep -q I_ATOM theirs");
	sh("cp -rL hot bare; rm -r bare/files");
	EXPECT_STREQ(sh("< theirs %s", kinds), sh(DECODE "--format packets bare | %s", kinds));
}

CASE(calls_can_be_narrowed_and_timed)
{
	const char *calls;

	use_captures();
	calls = sh(DECODE "--format calls --within hot hot");
	EXPECT_EQ(900, count_lines(calls, "often"));
	EXPECT_EQ(0, count_lines(calls, "main"));
	EXPECT_REFUSAL(1, "did you mean often?", DECODE "--format calls --within oftem hot");

	/* A call lasts at least as long as all that it calls. */
	sh(DECODE "--format calls --durations --within=hot -o timed hot");
	sh("awk '$4 == \"hot\" { all = $2 } $4 == \"often\" { part += $2 } END { exit !(part > 0 && part < all) }' timed");
	EXPECT_STREQ(
		">",
		sh(DECODE
		   "--format calls --durations died | awk '$4 == \"main\" { print substr($2, 1, 1) }'"));
	EXPECT_REFUSAL(1, "trace with --timestamps", DECODE "--format calls --durations filtered");
	EXPECT_REFUSAL(1, "trace with --timestamps",
		       DECODE "--format folded --weight time filtered");
	EXPECT_REFUSAL(2, "--within is for the format calls", DECODE "--within hot hot");
	EXPECT_REFUSAL(2, "use instructions, time or cycles",
		       DECODE "--format folded --weight size hot");
}

int main(int argc, char **argv)
{
	return run_with_captures(argc, argv, "host/outputs-setup");
}
