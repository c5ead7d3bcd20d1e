// SPDX-License-Identifier: GPL-2.0
/* Decoding a part of a capture: by time, mark, depth or duration. */
#include "outputs.h"

/* Of the calls that flow.c makes once or in one place. */
#define LANDMARKS \
	"grep -oP '(?<![\\w\\\\])(main|cases|tail_a|take_signals|hopped|in_child|hot)\\b' | sort | uniq -c | xargs"

CASE(an_excerpt_between_marks_keeps_the_enclosing_calls)
{
	const char *between =
		"--from mark:halfway --to \"mark:$(printf 'a\"b\\\\c;d,e\\n\\033[2J\\377\\303\\251')\" user";
	const char *expected = "1 cases 40 hopped 1 main 1 take_signals";

	use_captures();
	EXPECT_STREQ(expected, sh(DECODE "--format calls %s | " LANDMARKS, between));
	EXPECT_STREQ("2", sh(DECODE "--format calls %s | grep -c '.mark '", between));
	EXPECT_STREQ(slices_of("perfetto", between), slices_of("pftrace", between));
	EXPECT_STREQ(expected, sh("< slices " LANDMARKS));
	sh(DECODE "--format ctf -o ctf %s; babeltrace2 ctf > out", between);
	EXPECT_STREQ(expected, sh("grep func_entry out | " LANDMARKS));
	EXPECT_STREQ(expected, sh("grep func_exit out | " LANDMARKS));
	EXPECT_STREQ("cases hopped main take_signals",
		     sh(DECODE "--format folded %s | " LANDMARKS " | sed -E 's/[0-9]+ //g'",
			between));
}

CASE(an_excerpt_by_time_has_the_calls_of_the_whole_that_overlap_it)
{
	const char *whole, *from, *to;

	use_captures();
	whole = sh(DECODE "--format calls hot | tee whole | grep -w often");
	from = split(split(whole, "\n").at[100], " ").at[0];
	to = split(split(whole, "\n").at[199], " ").at[0];
	sh(DECODE "--format calls --from %s --to %ss hot > part", from, to);
	EXPECT_STREQ("100", sh("grep -cw often part"));
	EXPECT_STREQ("1 hot 1 main", sh("< part " LANDMARKS));
	EXPECT_STREQ("", run("grep -vxFf whole part | grep -vF '[thread'").out);
}

static u64 total_weight(const char *arguments)
{
	return number_from(
		format(DECODE "--format folded %s | awk '{ n += $NF } END { printf \"%%.0f\", n }'",
		       arguments));
}

CASE(the_parts_of_a_flame_graph_add_up_to_the_whole)
{
	u64 time;

	use_captures();
	slices_of("pftrace", "user");
	time = number_from("grep halfway slices");
	EXPECT_EQ(total_weight("user"),
		  total_weight(format("--to %lluns user", time)) +
			  total_weight(format("--from %lluns user", time + 1)));
	EXPECT_EQ(total_weight("--weight time user"),
		  total_weight(format("--weight time --to %lluns user", time)) +
			  total_weight(format("--weight time --from '%.3f us' user",
					      (double)time / 1000)));
	EXPECT_EQ(total_weight("user"), total_weight("--depth 3 user"));
	EXPECT_STREQ(
		"4",
		sh(DECODE
		   "--format folded --depth 3 user | awk -F';' '{ print NF }' | sort -n | tail -n 1"));
}

CASE(depth_and_duration_leave_the_outer_and_the_longer_calls)
{
	const char *longer = "awk -F'\\t' '$2 >= %u' slices | wc -l";
	u64 least, most;

	use_captures();
	paths_of("hot");
	EXPECT_STREQ(
		sh("perl $TOP/selftests/host/call-paths.pl calls | awk -F' > ' 'NF <= 6 && !/]$/'"),
		sh(DECODE
		   "--format calls --depth 5 -o part hot; perl $TOP/selftests/host/call-paths.pl part | grep -v ']$'"));
	EXPECT_STREQ(
		"1 hot",
		sh(DECODE
		   "--format calls --within hot --depth 1 hot | grep -v '[]:]$' | awk '{ print $2 }' | uniq -c | xargs"));

	/* A timeline moves equal times apart, which stretches a call a little. */
	slices_of("perfetto", "user");
	least = number_from(format(longer, 105000));
	most = number_from(format(longer, 95000));
	slices_of("pftrace", "--min-duration 100us user");
	EXPECT_LE(least, number_from(format(longer, 1)));
	EXPECT_GE(most, number_from(format(longer, 1)));
	/* Its five timers take 2 ms each. */
	EXPECT_HAS(sh(DECODE "--format calls --min-duration 10ms user"), " be_interrupted\n");
	EXPECT_HAS(sh("cat slices"), "halfway");
}

CASE(an_excerpt_that_cannot_be_made_is_refused)
{
	use_captures();
	EXPECT_REFUSAL(2, "--from: '5m' is not a time", DECODE "--format calls --from 5m hot");
	EXPECT_REFUSAL(2, "is not a time", DECODE "--format calls --min-duration=-1 hot");
	EXPECT_REFUSAL(2, "--depth is for the formats calls, ", DECODE "--depth 2 hot");
	EXPECT_REFUSAL(1, "swap them", DECODE "--format calls --from 2 --to 1 hot");
	EXPECT_REFUSAL(1, "did you mean halfway?", DECODE "--format calls --to mark:halfwya user");
	EXPECT_REFUSAL(1, "no mark 'halfway' comes after",
		       DECODE "--format calls --from mark:halfway --to mark:halfway user");
	EXPECT_REFUSAL(1, "need timestamps and a clock", DECODE "--format calls --to 1 filtered");
	EXPECT_REFUSAL(1, "nothing ran between", DECODE "--format pftrace --from 1000 -o out hot");
	EXPECT_REFUSAL(1, "lasts as long as", DECODE "--format ctf --min-duration 1000 -o out hot");
	sh("test ! -e out");
}

CASE(seeking_finds_the_same_calls_without_those_around_them)
{
	const char *calls = "awk '$1 >= %s && /^ +[0-9.]+ +[^[ ]/ { print $1, $2 }' %s | cksum";
	const char *from, *window;
	struct strings times;

	use_captures();
	sh("cp -rL both packed; split -b 20000 packed/tmc_etr0.bin part.; rm packed/tmc_etr0.bin\n"
	   "zstd -qc part.* > packed/tmc_etr0.bin.zst");
	times = split(sh(DECODE "--format calls both | awk '$2 == \"hopped\" { print $1 }'"), "\n");
	from = times.at[10];
	window = format("--format calls --from %s --to %s", from, times.at[29]);
	sh(DECODE "%s -o whole both", window);
	EXPECT_REFUSAL(0, "with --seek, calls that began before", DECODE "%s --seek -o sought both",
		       window);
	EXPECT_STREQ("20", sh("grep -cw hopped sought"));
	EXPECT_STREQ(sh(calls, from, "whole"), sh(calls, from, "sought"));
	EXPECT_HAS(sh("cat whole"), " main\n");
	EXPECT_LACKS(sh("cat sought"), " main\n");
	EXPECT_STREQ(sh("cksum < sought"), sh(DECODE "%s --seek packed | cksum", window));

	EXPECT_REFUSAL(2, "add --from or --to", DECODE "--format calls --seek hot");
	EXPECT_REFUSAL(1, "nothing ran between", DECODE "--format calls --seek --from 1000 both");
}

int main(int argc, char **argv)
{
	return run_with_captures(argc, argv, "host/outputs-setup");
}
