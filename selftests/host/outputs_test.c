// SPDX-License-Identifier: GPL-2.0
/*
 * Each format, read by the tool that it is for. The captures are of workloads/flow.c, and
 * are recorded once for all cases; $RECORDED may name a folder that outputs-setup has filled.
 */
#include <signal.h>

#include "lib/host-test.h"

#define DECODE	"etmctl decode "
#define COUNTED " | grep -oE '(hopped|in_child)$' | uniq -c | xargs"
#define SOURCE	"selftests/workloads/flow.c"
/* ODD_NAME in flow.c, as a mark; a thread's name has room for all but the last character. */
#define ODD_THREAD "a\"b\\c;d,e\\x0a\\x1b[2J\\xff"
#define ODD_MARK   ODD_THREAD "\xc3\xa9"

static const char *const formats[] = {
	"summary",
	"calls",
	"instructions",
	"packets",
	"perfetto",
	"pftrace",
	"folded",
	"lcov",
	"dinero",
	"events",
	"autofdo --binary flow",
	"bolt --binary flow",
	"ranges",
};

/* Where each call must be, below main(). */
static const struct {
	const char *path;
	int count;
} known_calls[] = {
	{ "cases > tail_a > tail_b > tail_c > leaf", 1 },
	{ "cases > after_tail_calls", 1 },
	{ "cases > use_library > qsort@plt", 0 },
	{ "cases > use_library > qsort", 3 },
	{ "cases > use_library > after_library", 1 },
	{ "cases > dive > dive > dive > landed", 1 },
	{ "cases > after_longjmp", 1 },
	{ "cases > take_signals > after_signal", 1 },
	{ "cases > take_signals > after_escape", 1 },
	{ "cases > be_interrupted > after_ticks", 1 },
	{ "cases > migrate > hopper > hop > hopped", 20 },
	{ "hot > often", 900 },
};

static int count_endings(const struct strings *lines, const char *ending)
{
	int count = 0;

	list_for_each(line, lines)
		count += strlen(*line) >= strlen(ending) &&
			 same(*line + strlen(*line) - strlen(ending), ending);
	return count;
}

/* How many of @paths end in the kernel's entry for @kind, which has an older name in 5.10. */
static int count_entries(const struct strings *paths, const char *before, const char *kind)
{
	const char *prefix = board_kernel_is("5.10") ? "el0_" : "el0t_64_";

	return count_endings(paths, format("%s > %s%s", before, prefix, kind));
}

/* Each line of `calls`, after the lines that it is inside, as in " > main > puts". */
static struct strings paths_of(const char *capture)
{
	sh(DECODE "--format calls -o calls %s", capture);
	return split(sh("perl $TOP/selftests/host/call-paths.pl calls"), "\n");
}

static struct strings timeline_of(const char *capture)
{
	struct result result;

	sh(DECODE "--format perfetto -o t.json %s", capture);
	result = run("node $TOP/selftests/host/read-timeline.mjs $RECORDED/chrome-parser t.json");
	if (result.status || *result.err)
		fail_case("Chrome's parser says: %s", result.err);
	return split(result.out, "\n");
}

/* Leaves them in the file "slices", as slices.mjs prints them, and returns its checksum. */
static const char *slices_of(const char *name, const char *arguments)
{
	const char *file = same(name, "perfetto") ? "t.json" : "t.pftrace";

	return sh(DECODE "--format %s -o %s %s; node $TOP/selftests/host/slices.mjs %s > slices;"
			 "cksum < slices",
		  name, file, arguments, file);
}

static u64 number_from(const char *command)
{
	return strtoull(sh("%s", command), NULL, 10);
}

static void expect_known_calls(struct __test_metadata *_metadata, const struct strings *paths)
{
	for (size_t i = 0; i < ARRAY_SIZE(known_calls); i++) {
		EXPECT_EQ(known_calls[i].count,
			  count_endings(paths, format("> main > %s", known_calls[i].path)))
		TH_LOG("%s", known_calls[i].path);
	}
	EXPECT_EQ(3, count_endings(paths, "> compare"));
	EXPECT_EQ(2, count_endings(paths, "> [signal] > handler > in_handler"));
	EXPECT_EQ(5, count_endings(paths, "> [signal] > tick"));
	EXPECT_EQ(40, count_endings(paths, "> hopper > hop > hopped"));
	EXPECT_EQ(1, count_endings(paths, "> in_child"));
	/* The exec leaves nothing of the old program. */
	list_for_each(path, paths)
		EXPECT_FALSE(strstr(*path, "> main > ") &&
			     strstr(strstr(*path, "> main > "), "> _start"));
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

CASE(lines_need_no_aranges_and_may_be_compressed)
{
	use_captures();
	sh("aarch64-linux-gnu-objcopy -R .debug_aranges --compress-debug-sections flow small");
	EXPECT_STREQ(sh(DECODE "--format lcov --binary flow hot"),
		     sh(DECODE "--format lcov --binary small hot"));
	EXPECT_REFUSAL(1, "has no source lines; build with -g",
		       "aarch64-linux-gnu-strip small; " DECODE "--format lcov --binary small hot");
}

CASE(packets_agree_with_trc_pkt_lister_and_need_no_code)
{
	const char *kinds = "grep -oE 'I_[A-Z0-9_]+ :' | grep -v NOT_SYNC | cksum";

	use_captures();
	sh("trc_pkt_lister -ss_dir hot -logfilename theirs > /dev/null; grep -q I_ATOM theirs");
	sh("cp -rL hot bare; rm -r bare/files");
	EXPECT_STREQ(sh("< theirs %s", kinds), sh(DECODE "--format packets bare | %s", kinds));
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

CASE(formats_agree_on_each_functions_own_instructions)
{
	use_captures();
	EXPECT_STREQ("", sh("perl $TOP/selftests/host/own-counts.pl hot"));
	EXPECT_STREQ("3", sh(DECODE "--format calls --plt user | grep -c ' qsort@plt$'"));
}

/* libopencsd gives each range alone, so it takes none of the short cuts. */
CASE(no_decoder_or_number_of_threads_changes_a_format)
{
	static const char *const compared[] = {
		"summary --top 9999",
		"summary --no-times",
		"calls --durations",
		"pftrace",
		"folded",
		"folded --weight time --plt",
		"lcov",
		"autofdo --binary flow",
	};

	use_captures();
	for (size_t i = 0; i < ARRAY_SIZE(compared); i++) {
		EXPECT_STREQ(sh(DECODE "--format %s --decoder opencsd user | cksum", compared[i]),
			     sh(DECODE "--format %s --jobs %zu user | cksum", compared[i],
				1 + i % 3))
		TH_LOG("%s", compared[i]);
	}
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

CASE(a_symbols_name_stays_text)
{
	struct strings paths;

	use_captures();
	/* As long as the name that it replaces. */
	sh("cp -rL hot odd; perl -0777 -pi -e 's/\\0seldom\\0/\\0\\n;,\"\\033\\xff\\0/g' odd/files/*flow");
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		if (same(formats[i], "pftrace"))
			continue;
		EXPECT_STREQ("0",
			     run(DECODE
				 "--format %s odd > out; LC_ALL=C grep -caP '[\\x1b\\xff]' out",
				 formats[i])
				     .out)
		TH_LOG("%s", formats[i]);
	}
	EXPECT_HAS(sh(DECODE "--format folded odd"), ";hot;\\x0a\\x3b,\"\\x1b\\xff 100");
	EXPECT_HAS(sh(DECODE "--format lcov odd"), "\nFNDA:100,\\x0a;\\x2c\"\\x1b\\xff\n");
	EXPECT_HAS(sh(DECODE "--format ctf -o ctf odd; babeltrace2 ctf | grep -m1 xff"),
		   "\"\\\\x0a;,\\\"\\\\x1b\\\\xff\"");
	EXPECT_HAS(sh(DECODE "--format calls user | grep mark"), ": " ODD_MARK "]");
	EXPECT_HAS(sh(DECODE "--format calls user | grep thread"), " (" ODD_THREAD ")]");

	EXPECT_STREQ(slices_of("perfetto", "odd"), slices_of("pftrace", "odd"));
	paths = timeline_of("odd");
	EXPECT_EQ(100, count_endings(&paths, "> hot > \\x0a;,\"\\x1b\\xff"));
}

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

CASE(processes_and_cpus_can_be_chosen)
{
	const char *thread =
		"--format calls user | grep -B100000 -m1 ' %s$' | grep -oP 'thread \\d+' | tail -n 1";
	u64 parent, child;

	use_captures();
	parent = number_after(sh(DECODE "%s", format(thread, "main")), "thread ");
	child = number_after(sh(DECODE "%s", format(thread, "in_child")), "thread ");
	EXPECT_STREQ("40 hopped", sh(DECODE "--format calls --pid %llu user" COUNTED, parent));
	EXPECT_STREQ("20 hopped", sh(DECODE "--format calls --tid %llu user" COUNTED, parent));
	EXPECT_STREQ("20 hopped",
		     sh(DECODE "--format calls --cpu 1 --pid %llu user" COUNTED, parent));
	EXPECT_STREQ("1 in_child", sh(DECODE "--format calls --pid %llu user" COUNTED, child));
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		sh(DECODE "--format %1$s -o all user; " DECODE
			  "--format %1$s --pid %2$llu -o child user; " DECODE
			  "--format %1$s --cpu 0 -o cpu user; test -s child -a -s cpu; "
			  "test $(cksum all child cpu | cut -d' ' -f1 | sort -u | wc -l) = 3",
		   formats[i], child);

	EXPECT_REFUSAL(1, format("no process 99999; it has %llu (flow)", parent),
		       DECODE "--pid 99999 user");
	EXPECT_REFUSAL(1, "has no CPU 5; it has CPUs 0-1", DECODE "--cpu 5 user");
	EXPECT_REFUSAL(1, "thread 99999 ran nothing", DECODE "--tid 99999 user");
	EXPECT_REFUSAL(2, "--cpu", DECODE "--cpu one user");
}

CASE(every_format_reports_losses_and_refuses_an_empty_capture)
{
	struct strings paths;

	use_captures();
	sh("cp -rL hot empty; : > empty/tmc_etr0.bin");
	sh("cp -rL hot damaged; touch damaged/incomplete");
	sh("perl -e 'print \"\\x0a\" x 32' | dd of=damaged/tmc_etr0.bin bs=16 seek=64 conv=notrunc");
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		EXPECT_REFUSAL(1, "there is no trace in the capture", DECODE "--format %s empty",
			       formats[i]);
		EXPECT_REFUSAL(0, "the buffer wrapped", DECODE "--format %s ring", formats[i]);
		EXPECT_REFUSAL(0, "cut short", DECODE "--format %s damaged", formats[i]);
	}
	EXPECT_REFUSAL(0, "bad packet",
		       DECODE "--format calls damaged > out; grep -F '[trace lost]' out");

	paths = timeline_of("damaged");
	EXPECT_LE(1, count_endings(&paths, "> [trace lost] {}"));
	EXPECT_EQ(900, count_endings(&paths, "> main > hot > often"));
}

CASE(a_failed_write_is_an_error_and_spoils_nothing)
{
	use_captures();
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		EXPECT_REFUSAL(1, "No space left", DECODE "--format %s hot > /dev/full",
			       formats[i]);
	EXPECT_REFUSAL(1, "No such file", DECODE "-o none/out hot");

	sh("mkdir d; echo good > d/out; chmod 640 d/out; ln -s d/out link");
	EXPECT_REFUSAL(1, "File too large", "ulimit -f 8; " DECODE "--format calls -o d/out hot");
	EXPECT_REFUSAL(1, "ran nothing", DECODE "--format perfetto --tid 1 -o link hot");
	EXPECT_STREQ("out\ngood", sh("ls -A d; cat d/out"));
	EXPECT_HAS(sh(DECODE "-o link hot; stat -c %%a d/out; cat d/out"), "640\nTraced: ");
	EXPECT_HAS(sh("echo first > log; " DECODE "-o /dev/stdout hot >> log; cat log"),
		   "first\nTraced: ");

	EXPECT_STREQ(format("%d", 128 + SIGPIPE),
		     run("(" DECODE "--format instructions both || echo $? >&2) | head -n 1").err);
}

CASE(every_example_in_the_manual_runs)
{
	struct strings examples = split(sh("sed -n 's/^  \\$ //p' $TOP/Documentation/decoding.rst"),
					"\n");

	sh("ln -s $RECORDED/hot run1; ln -s run1 run2; ln -s $RECORDED/crash crash1; cp $RECORDED/flow prog; ln -s $TOP/selftests $TOP/tools .");
	EXPECT_LT(10, examples.count);
	list_for_each(example, &examples) {
		const char *out = sh("%s", *example);

		EXPECT_TRUE(*out || strstr(*example, " -o ") || strstr(*example, " --output="))
		TH_LOG("%s printed nothing", *example);
	}
}

int main(int argc, char **argv)
{
	return run_with_captures(argc, argv, "host/outputs-setup");
}
