// SPDX-License-Identifier: GPL-2.0
/* Each format that is for another tool, read by that tool. */
#include "outputs.h"

CASE(lines_need_no_aranges_and_may_be_compressed)
{
	use_captures();
	sh("aarch64-linux-gnu-objcopy -R .debug_aranges --compress-debug-sections flow small");
	EXPECT_STREQ(sh(DECODE "--format lcov --binary flow hot"),
		     sh(DECODE "--format lcov --binary small hot"));
	EXPECT_REFUSAL(1, "has no source lines; build with -g",
		       "aarch64-linux-gnu-strip small; " DECODE "--format lcov --binary small hot");
}

CASE(chromes_parser_finds_the_calls_and_marks)
{
	struct strings paths;
	int in_odd_thread = 0;

	use_captures();
	paths = timeline_of("user");
	expect_known_calls(_metadata, &paths);
	EXPECT_EQ(1, count_endings(&paths, "> halfway {\"a\":7,\"b\":-9}"));
	EXPECT_EQ(1,
		  count_endings(&paths, "> " ODD_MARK " {\"a\":\"1152921504606846976\",\"b\":0}"));
	EXPECT_EQ(40, count_endings(&paths, "> hop > sched_setaffinity > [system call]"));
	list_for_each(path, &paths)
		in_odd_thread += starts_with(*path, ODD_THREAD " > ") && strstr(*path, "> hopped");
	EXPECT_LE(20, in_odd_thread);

	paths = timeline_of("filtered");
	EXPECT_LE(3, count_endings(&paths, "> [gap] {}"));
	EXPECT_HAS(run(DECODE "--format perfetto filtered").err, "no timestamps");
}

CASE(protoc_finds_in_pftrace_what_the_json_has)
{
	static const char *const captures[] = { "filtered", "bare", "user", "both" };

	use_captures();
	sh("cp -rL hot bare; rm bare/files/*libc*");
	for (size_t i = 0; i < ARRAY_SIZE(captures); i++) {
		EXPECT_STREQ(slices_of("perfetto", captures[i]), slices_of("pftrace", captures[i]))
		TH_LOG("%s", captures[i]);
	}
	EXPECT_STREQ("900", sh("grep -cP '\\toften\\tuser\\t' slices"));
	EXPECT_HAS(sh("grep halfway slices"), "\thalfway\tmark\ta=7,b=-9\t");
	EXPECT_GE(32 * number_from("wc -l < slices"), number_from("wc -c < t.pftrace"));
	EXPECT_HAS(run("script -qec '" DECODE "--format pftrace hot' /dev/null").out,
		   "name a file with -o");
}

CASE(a_timeline_that_is_too_large_says_what_helps)
{
	const char *said;
	u64 slices;

	use_captures();
	/* The warning comes at two million. A ring's calls vary with where its first sync point fell. */
	slices = number_after(sh(DECODE "--format perfetto ring | grep -c '\"ph\":\"X\"'"), "");
	ASSERT_LT(1000, slices);
	sh("cp -rL ring long; for i in $(seq %llu); do cat ring/tmc_etr0.bin; done > long/tmc_etr0.bin",
	   2200000 / slices);
	said = run(DECODE "--format perfetto -o /dev/null long").err;
	EXPECT_HAS(said, "--format pftrace is smaller");
	said = strstr(said, "--min-duration ");
	ASSERT_NE(NULL, said);
	said = run(DECODE "--format perfetto -o /dev/null --min-duration %s long",
		   split(said, " ").at[1])
		       .err;
	EXPECT_LACKS(said, "too many");
}

CASE(babeltrace_prints_the_ctf)
{
	use_captures();
	sh(DECODE "--format ctf -o ctf hot; " DECODE
		  "--format ctf -o ctf user; babeltrace2 ctf > out");
	EXPECT_STREQ("900", sh("grep -c 'func_entry: .* name = \"often\"' out"));
	EXPECT_STREQ("20", sh("grep -c 'func_exit: { cpu = 1.* name = \"hopped\"' out"));
	EXPECT_STREQ("7", sh("grep -c 'exception_entry: .* name = \"\\[signal\\]\"' out"));
	EXPECT_STREQ(sh("grep -c _entry: out"), sh("grep -c _exit: out"));
	EXPECT_HAS(sh("grep mark: out"), "name = \"halfway\", a = 7, b = -9");
	EXPECT_HAS(sh("grep mark: out"), "\\\\x1b[2J\\\\xff\xc3\xa9\", a = 1152921504606846976");

	EXPECT_REFUSAL(2, "name it with -o", DECODE "--format ctf hot");
	EXPECT_REFUSAL(1, "has other files in it", DECODE "--format ctf -o . hot");
	EXPECT_REFUSAL(1, "ran nothing", DECODE "--format ctf -o new --tid 1 hot");
	sh("test ! -e new");
}

CASE(dinero_has_a_fetch_for_each_instruction)
{
	use_captures();
	EXPECT_REFUSAL(0, "no data addresses", DECODE "--format dinero -o din hot");
	EXPECT_STREQ("0", run("grep -cvE '^i [0-9a-f]{1,16} 4$' din").out);
	EXPECT_STREQ(
		sh(DECODE
		   "--format ranges hot | perl -nale 'for ($a = hex $F[0]; $a < hex $F[1]; $a += 4) { printf \"i %%x 4\\n\", $a }' | cksum"),
		sh("cksum < din"));
}

CASE(folded_stacks_add_up)
{
	struct strings lines;

	use_captures();
	lines = split(sh(DECODE "--format folded user | tee out"), "\n");
	EXPECT_EQ(1, count_endings(&lines, ";main;hot;often 900"));
	EXPECT_EQ(2, count_endings(&lines, ";hopper;hop;hopped 20"));
	EXPECT_HAS(sh("grep hopped out"), "a\"b\\c\\x3bd,e\\x0a\\x1b[2J\\xff;");
	EXPECT_STREQ(sh(DECODE "user | awk '/^CPU/ { n += $6 } END { print n }'"),
		     sh("awk '{ n += $NF } END { print n }' out"));
}

CASE(llvm_profgen_finds_the_hot_function)
{
	const char *profile;

	use_captures();
	profile = sh(
		DECODE
		"--format autofdo --binary flow -o in user; "
		"llvm-profgen-19 --unsymbolized-profile=in --use-offset=0 --binary=flow --format=text --output=out; "
		"awk '/^[^ ]/ { wanted = /^hot:/ } wanted' out");
	EXPECT_HAS(profile, format(" %u: 900 often:900\n",
				   line_in(SOURCE, "900 times") - line_in(SOURCE, "void hot(")));
	EXPECT_HAS(profile, format(" %u: 100 seldom:100\n",
				   line_in(SOURCE, "100 times") - line_in(SOURCE, "void hot(")));
	EXPECT_HAS(profile,
		   format(" %u: 0\n", line_in(SOURCE, "* 0 times") - line_in(SOURCE, "void hot(")));
	/* Only the library calls it. */
	EXPECT_STREQ("3", sh("grep ^compare: out | cut -d: -f3"));
}

CASE(perf2bolt_finds_the_branches)
{
	use_captures();
	sh(DECODE
	   "--format bolt --binary flow -o in hot; /usr/lib/llvm-19/bin/perf2bolt -pa -p in -o out flow");
	sh("grep -E '^1 hot [0-9a-f]+ 1 often 0 0 900$' out");
	/* Each time round, the test of i either jumps or falls through. */
	EXPECT_STREQ(
		"1000",
		sh("awk '$2 == \"hot\" && $5 == \"hot\" { n[$3] += $8; if ($8 == 900) at = $3 } END { print n[at] }' out"));
}

CASE(genhtml_shows_the_lines_that_ran)
{
	const char *info;

	use_captures();
	info = sh(DECODE "--format lcov hot | tee info");
	EXPECT_HAS(info, format("\nDA:%u,900\n", line_in(SOURCE, "900 times")));
	EXPECT_HAS(info, format("\nDA:%u,100\n", line_in(SOURCE, "100 times")));
	EXPECT_HAS(info, format("\nDA:%u,0\n", line_in(SOURCE, "* 0 times")));
	EXPECT_HAS(info, format("\nFN:%u,hot\nFNDA:1,hot\n", line_in(SOURCE, "void hot(") + 1));
	EXPECT_HAS(info, "\nFNDA:0,never\n");
	EXPECT_STREQ("100 900", sh("grep ^BRDA:%u, info | cut -d, -f4 | sort | xargs",
				   line_in(SOURCE, "i % 10 == 0")));
	EXPECT_HAS(info, format("\nBRDA:%u,0,0,-\n", line_in(SOURCE, "depth < 5")));
	EXPECT_HAS(sh("here=$PWD; cd $TOP; genhtml --branch-coverage -o $here/html $here/info"),
		   " branches)");
	EXPECT_STREQ("1800 200",
		     sh(DECODE
			"--format lcov hot ./hot | grep ^BRDA:%u, | cut -d, -f4 | sort | xargs",
			line_in(SOURCE, "i % 10 == 0")));
	sh("grep -rE 'lineCov\"> +900 : .*900 times' html; grep -rE 'lineNoCov\"> +0 : .* 0 times' html");
}

CASE(coverage_of_a_part_of_the_run_says_so)
{
	use_captures();
	EXPECT_STREQ("", run(DECODE "--format lcov hot").err);
	EXPECT_REFUSAL(0, "was taken with --range use_library", DECODE "--format lcov filtered");
	EXPECT_REFUSAL(0, "code with a count of 0 may have run", DECODE "--format lcov ring");
}

CASE(the_binary_must_be_one_that_ran)
{
	use_captures();
	EXPECT_REFUSAL(2, "name it with --binary", DECODE "--format bolt hot");
	EXPECT_REFUSAL(2, "--binary is for", DECODE "--binary flow hot");
	EXPECT_REFUSAL(1, "which are flow, ",
		       DECODE "--format bolt --binary $WORKLOADS/workload hot");
	EXPECT_REFUSAL(1, "not the build that was traced",
		       "mkdir b; cp $WORKLOADS/workload b/flow; " DECODE
		       "--format bolt --binary b/flow hot");
	EXPECT_REFUSAL(1, "libc.so.6 is in the trace",
		       DECODE "--format bolt --binary libc.so.6 filtered");
	EXPECT_HAS(sh(DECODE "--format bolt --binary libc.so.6 hot"), "\nF ");
}

int main(int argc, char **argv)
{
	return run_with_captures(argc, argv, "host/outputs-setup");
}
