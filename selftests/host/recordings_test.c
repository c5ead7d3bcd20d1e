// SPDX-License-Identifier: GPL-2.0
/* What the oldest and the newest perf record on the virtual board, against perf and qemu-user. */
#include "lib/host-test.h"

#define DECODE "etmctl decode --symfs root "
#define WORK   "root/tmp/work/"

static const char *const recorders[] = { "a53-old", "a53-new", "ete-old", "ete-new" };

#define for_each_recorder(name) \
	for (const char *const *name = recorders; name < recorders + ARRAY_SIZE(recorders); name++)

static void use_recordings(void)
{
	sh("ln -s $RECORDED/* .");
	setenv("PERF_BUILDID_DIR", "no-cache", true);
}

static const char *comparison(const char *recorder, const char *mode)
{
	return format("perl $TOP/selftests/perf/branches.pl ./%s-perf %s-%s root",
		      strchr(recorder, '-') + 1, recorder, mode);
}

static const char *compare_branches(const char *recorder, const char *mode)
{
	return sh("%s", comparison(recorder, mode));
}

/* The addresses of what qemu-user runs of the functions that match @pattern, on one line. */
static const char *run_by_qemu(const char *command, const char *pattern)
{
	return sh("qemu-aarch64 -singlestep -d exec,nochain -D log " WORK "%s > /dev/null;"
		  "perl -ne 'print \"$1 \" if m,^[^/]*/0*([^/]*)/.*\\] (%s)$,' log",
		  command, pattern);
}

/* The same, by the trace, with a | for each loss. */
static const char *run_by_trace(const char *input, const char *pattern)
{
	return sh(DECODE "--format instructions %s | perl -ne 'print \"|\" if /trace lost/;"
			 "print \"$1 \" if /^ *(\\w+) +(%s)\\+/'",
		  input, pattern);
}

CASE(taken_branches_equal_perfs)
{
	struct strings modes = split("bare thread threads execs system", " ");
	unsigned int refused = 0;

	use_recordings();
	for_each_recorder(recorder) {
		list_for_each(mode, &modes) {
			struct result result = run("%s", comparison(*recorder, *mode));

			/* Now and then the newest perf refuses a file of its own. */
			if (result.status && starts_with(result.err, "./new-perf script")) {
				TH_LOG("%s", result.err);
				refused++;
				continue;
			}
			EXPECT_FALSE(strstr(result.out, "in perf"))
			TH_LOG("%s-%s: %s", *recorder, *mode, result.out);
			EXPECT_LT(5000, number_after(result.out, ""));
		}
	}
	EXPECT_GE(2, refused);
}

/* perf decodes only some of these. */
CASE(a_whole_run_equals_qemus_log_however_it_was_saved)
{
	const char *truth;

	use_recordings();
	truth = run_by_qemu("bare", "\\w+");
	EXPECT_LT(50000 * 7, strlen(truth));
	for_each_recorder(recorder) {
		EXPECT_TRUE(same(truth, run_by_trace(format("%s-bare", *recorder), "\\w+")));
		EXPECT_TRUE(same(truth, run_by_trace(format("%s-packed", *recorder), "\\w+")));
		EXPECT_TRUE(same(truth, run_by_trace(format("- < %s-pipe", *recorder), "\\w+")));
	}
}

CASE(a_thread_that_changes_cpu_keeps_its_order_and_its_stack)
{
	use_recordings();
	for_each_recorder(recorder) {
		EXPECT_STREQ(
			"main;steps;step_a main;steps;step_b main;steps;step_c main;steps;step_d",
			sh("echo $(" DECODE
			   "--format folded %s-moving | grep -o 'main;steps;step_.' | uniq)",
			   *recorder));
		if (!same(*recorder, "ete-new"))
			EXPECT_LACKS(compare_branches(*recorder, "moving"), "in perf");
	}
}

CASE(what_is_left_between_losses_is_in_qemus_log)
{
	static const char *const modes[][3] = {
		{ "snapshot", "workload fib 19", "these are snapshots" },
		{ "small", "workload fib 23", "trace was lost" },
	};

	use_recordings();
	for (size_t i = 0; i < ARRAY_SIZE(modes); i++) {
		const char *truth = run_by_qemu(modes[i][1], "fib");

		for_each_recorder(recorder) {
			const char *name = format("%s-%s", *recorder, modes[i][0]), *rest = truth;
			struct result summary = run(DECODE "%s", name);
			struct strings parts;

			/* An old perf keeps only what follows the last wrap, which may be too little. */
			if (summary.status && i == 0 && strstr(*recorder, "old"))
				continue;
			EXPECT_HAS(summary.out, modes[i][2]);
			parts = split(run_by_trace(name, "fib"), "|");
			list_for_each(part, &parts)
				rest = rest ? strstr(rest, *part) : NULL;
			EXPECT_NE(NULL, rest);
			if (!same(*recorder, "ete-new"))
				EXPECT_STREQ("", sh("echo '%s' | awk '$6 > $4'",
						    compare_branches(*recorder, modes[i][0])));
		}
	}
}

CASE(the_kernel_comes_from_the_folder_that_kcore_writes)
{
	use_recordings();
	for_each_recorder(recorder) {
		const char *folded = sh(DECODE "--format folded %s-kcore", *recorder);
		const char *result;

		EXPECT_HAS(sh(DECODE "%s-kcore", *recorder), "Losses: none");
		EXPECT_HAS(folded, ";__arm64_sys_getppid");
		EXPECT_HAS(folded, ";etm_event_stop");
		EXPECT_STREQ(folded, sh("rm -rf c; etmctl import --symfs root -o c %s-kcore;"
					"etmctl decode --format folded c",
					*recorder));
		if (strstr(*recorder, "new"))
			continue;
		/* perf leaves out the modules. */
		write_file("result", result = compare_branches(*recorder, "kcore"));
		EXPECT_LT(20000, number_after(sh("tail -n 1 result"), ""));
		EXPECT_GT(200, split(result, "\n").count);
	}
}

CASE(perfs_cache_has_all_that_ran)
{
	use_recordings();
	setenv("PERF_BUILDID_DIR", "cache", true);
	EXPECT_LACKS(sh("etmctl decode ete-cached"), "no code");
	EXPECT_HAS(sh("etmctl import ete-cached -o c; cat c/etmctl.ini"), "path=\"[vdso]\"");
	EXPECT_REFUSAL(1, "has no CoreSight trace", "etmctl decode a53-samples");
}

/* From the first line of @command's output to the second, each of which begins with a time. */
static double seconds_between(const char *command)
{
	return strtod(sh("%s | awk 'NR == 1 { first = $1 + 0 } NR == 2 { print $1 - first }'",
			 command),
		      NULL);
}

CASE(times_are_by_perfs_clock)
{
	double ours, perfs;

	use_recordings();
	ours = seconds_between(DECODE "--format calls ete-new-execs | grep -w 'main$'");
	perfs = seconds_between(
		"./new-perf script --itrace=b -F time,addr,sym,ip --ns --symfs root -i ete-new-execs | grep 'unknown.* => .* main$'");
	EXPECT_TRUE(ours > 0 && ours > 0.97 * perfs && ours < 1.03 * perfs)
	TH_LOG("%f s here, %f s in perf", ours, perfs);
}

CASE(every_format_and_filter_is_the_same_after_an_import)
{
	struct strings formats = split(
		"summary calls instructions packets perfetto pftrace dinero folded events ranges lcov",
		" ");

	list_append(&formats, "autofdo --binary " WORK "flow");
	list_append(&formats, "bolt --binary " WORK "flow");
	list_append(&formats, "calls --cpu 1");
	use_recordings();
	for_each_recorder(recorder) {
		const char *name = format("%s-threads", *recorder);
		const char *tid = sh(DECODE
				     "--format events %s | grep -oP 'thread=\\K\\d+' | tail -n 1",
				     name);

		sh("rm -rf c; etmctl import --symfs root -o c %s", name);
		list_for_each(each, &formats)
			EXPECT_STREQ(sh(DECODE "-o out --format %s %s; cksum < out", *each, name),
				     sh("etmctl decode -o out --format %s c; cksum < out", *each));
		EXPECT_STREQ(sh(DECODE "--last 5 --tid %s %s", tid, name),
			     sh("etmctl decode --last 5 --tid %s c", tid));
	}
}

CASE(coverage_of_several_inputs_is_what_lcov_makes_of_them)
{
	use_recordings();
	sh("for name in a53-old-thread ete-new-threads; do " DECODE "--format lcov --binary " WORK
	   "flow -o $name.info $name; done;" DECODE "--format lcov --binary " WORK
	   "flow -o ours a53-old-thread ete-new-threads;"
	   "lcov -q --rc lcov_branch_coverage=1 -a a53-old-thread.info -a ete-new-threads.info -o theirs");
	EXPECT_LT(50, number_after(sh("grep -c ^DA ours"), ""));
	EXPECT_STREQ(sh("grep -E '^(FN|BR)?DA' theirs | sort"),
		     sh("grep -E '^(FN|BR)?DA' ours | sort"));
}

int main(int argc, char **argv)
{
	unsetenv("DEBUGINFOD_URLS");
	return run_with_captures(argc, argv, "perf/setup");
}
