// SPDX-License-Identifier: GPL-2.0
/* Freezing at a slow call, at a mark and at the Nth time, and recording again afterwards. */
#include "lib/board-test.h"

#define RECORD "rm -rf capture; etmctl record -o capture "
/* A busy host can hold up any call for a while, but not for so long. */
#define LIMIT_NS 400e6
#define LIMIT	 " --slower-than 400ms "
#define WAIT	 " 600"

#define NEEDS_PROBES()                \
	do {                          \
		NEEDS_ETM4();         \
		NEEDS_A_LARGE_SINK(); \
	} while (0)

static const char *latency_of(const char *function)
{
	return sh("etmctl decode --format latency --json --function %s capture", function);
}

static u64 number_at(const char *json, const char *path)
{
	return number_after(json_at(json, path), "");
}

static const char *how_it_ended(const char *folder)
{
	return sh("etmctl decode --last 3 %s", folder);
}

CASE(the_first_slow_call_is_kept_as_it_runs_out_of_time_with_the_calls_before_it)
{
	const char *json;

	NEEDS_PROBES();
	EXPECT_REFUSAL(0, "into a call of handle slower than 400ms",
		       RECORD "--user --function handle" LIMIT "-- ./stalls plainly 100 42" WAIT);
	json = latency_of("handle");
	EXPECT_EQ(42, number_at(json, "/count"));
	EXPECT_EQ(42, number_at(json, "/slowest/0/number"));
	EXPECT_STREQ("false", json_at(json, "/slowest/0/returned"));
	EXPECT_LT(LIMIT_NS * 0.9, number_at(json, "/slowest/0/time_ns"));
	EXPECT_STREQ("wait_for_disk", json_at(json, "/slowest/0/parts/0/mostly_in/0"));
	EXPECT_HAS(strstr(how_it_ended("capture"), "Call stack"), "wait_for_disk at stalls.c");
	EXPECT_HAS(decoded("summary"), "Losses: none");
	EXPECT_EQ(42, calls_of("compute"));
	EXPECT_EQ(42, calls_of("handle"));
	EXPECT_STREQ("none", sh("cat " FREEZE_ON));
}

/* The timer is never early, and no sooner than a millisecond again. */
CASE(a_call_that_returns_late_is_caught_too)
{
	NEEDS_PROBES();
	sh(RECORD "--user --function handle --slower-than 1ns -- ./stalls plainly 100 1000 0");
	EXPECT_GE(1, calls_of("handle"));
	EXPECT_HAS(how_it_ended("capture"), "into a call of handle slower than 1ns");
}

CASE(a_call_lasts_through_tail_calls_and_recursion)
{
	static const char *const ways[][2] = { { "forward", "forwarded" },
					       { "descend", "recursively" } };

	NEEDS_PROBES();
	for (size_t i = 0; i < ARRAY_SIZE(ways); i++) {
		const char *json;

		sh(RECORD "--user --function %s" LIMIT "-- ./stalls %s 20 9" WAIT, ways[i][0],
		   ways[i][1]);
		json = latency_of(ways[i][0]);
		EXPECT_EQ(9, number_at(json, "/count")) TH_LOG("%s", json);
		EXPECT_STREQ("false", json_at(json, "/slowest/0/returned"));
	}
}

CASE(the_copy_of_a_library_has_no_probe_in_it)
{
	NEEDS_PROBES();
	sh(RECORD "--user --function usleep" LIMIT "-- ./stalls plainly 20 4 1");
	EXPECT_EQ(0, run("cmp capture/*/*libc.so.6 /lib/*/libc.so.6").status);
	EXPECT_EQ(5, number_at(latency_of("usleep"), "/count"));
}

CASE(time_after_a_return_or_an_exception_is_not_the_calls)
{
	NEEDS_PROBES();
	EXPECT_REFUSAL(0, "a call of handle slower than 400ms never came",
		       RECORD "--user --function handle" LIMIT "-- ./stalls pausing 5 3" WAIT);
	EXPECT_REFUSAL(0, "never came", RECORD "--user --function refuse" LIMIT "-- ./throws");
}

CASE(each_thread_is_timed_by_itself)
{
	NEEDS_PROBES();
	sh(RECORD "--user --function handle" LIMIT "-- ./stalls rivalled 20 9" WAIT);
	EXPECT_HAS(strstr(how_it_ended("capture"), "Call stack"), "wait_for_disk at stalls.c");
}

CASE(a_function_of_the_kernel_can_be_timed)
{
	const char *json;

	NEEDS_PROBES();
	sh(RECORD "--function hrtimer_nanosleep" LIMIT
		  "-- sh -c 'sleep 0.01; sleep 0.01; sleep 0.6; sleep 0.01'");
	json = latency_of("hrtimer_nanosleep");
	EXPECT_EQ(3, number_at(json, "/count"));
	EXPECT_EQ(3, number_at(json, "/slowest/0/number"));
	EXPECT_LT(9e6, number_at(json, "/median_ns"));
}

/* It is called with the locks of the timers held, and by the driver's own timer. */
CASE(timing_the_timer_code_does_not_hang)
{
	NEEDS_PROBES();
	EXPECT_REFUSAL(0, "never came",
		       RECORD "--user --function timerqueue_add --slower-than 5s --duration 0.5");
}

CASE(nth_counts_the_times_that_a_place_or_a_mark_comes)
{
	NEEDS_PROBES();
	sh(RECORD "--user --stop-on handle --nth 7 -- ./stalls plainly 20 100 0");
	EXPECT_EQ(6, calls_of("compute"));
	EXPECT_EQ(6, calls_of("handle"));
	EXPECT_HAS(how_it_ended("capture"), "reached handle --nth 7");
	EXPECT_HAS(decoded("summary"), "Losses: none");

	sh(RECORD
	   "--user --stop-on mark:lat --stop-on mark:late --nth 3 -- ./stalls plainly 20 4 0");
	EXPECT_EQ(12, calls_of("handle"));
	EXPECT_HAS(how_it_ended("capture"), "reached mark:late --nth 3");
	EXPECT_HAS(strstr(how_it_ended("capture"), "Call stack"), "main at stalls.c");
	EXPECT_LACKS(how_it_ended("capture"), "Missed");
}

CASE(with_a_function_nth_is_still_that_functions)
{
	NEEDS_PROBES();
	sh(RECORD "--user --function handle --nth 2 --stop-on mark:late -- ./stalls plainly 9 4 0");
	EXPECT_EQ(1, calls_of("handle"));
	EXPECT_HAS(how_it_ended("capture"), "reached mark:late.");
}

CASE(keep_records_a_command_and_its_children_again_after_each_stop)
{
	NEEDS_PROBES();
	sh("etmctl record --user --function handle@stalls" LIMIT
	   "--keep 3 -o kept -- sh -c './stalls plainly 100000 50" WAIT "; true' 2> log &\n"
	   "until grep -qs 'holds 3 captures of 3' log; do kill -0 $!; sleep 0.2; done; touch stop; wait $!");
	EXPECT_STREQ("1 2 3", sh("echo $(ls kept)"));
	for (int n = 1; n <= 3; n++)
		EXPECT_HAS(strstr(how_it_ended(format("kept/%d", n)), "Call stack"),
			   "wait_for_disk at stalls.c");
	EXPECT_STREQ("3", sh("grep -h ^began= kept/*/etmctl.ini | sort -u | wc -l"));
	EXPECT_REFUSAL(1, "kept/1 already exists",
		       "etmctl record --stop-on crash --keep 2 -o kept -- touch ran");
}

CASE(keep_saves_no_later_run_that_nothing_stopped)
{
	NEEDS_PROBES();
	EXPECT_REFUSAL(
		0, "kept holds 1 capture of 5",
		"etmctl record --user --stop-on mark:a --keep 5 -o kept -- sh -c 'etmctl mark a; until [ -d kept/2 ]; do sleep 0.2; done; sleep 1'");
	EXPECT_STREQ("1", sh("ls kept"));

	sh("rm -r kept; (until [ -e end ]; do etmctl mark a; sleep 0.3; done) > /dev/null 2>&1 &\n"
	   "etmctl record --user --stop-on mark:a --keep 1000 -o kept 2> log &\n"
	   "until [ -d kept/2 ]; do kill -0 $!; sleep 0.1; done; touch end; sleep 1; kill $!; wait $!; wait");
	EXPECT_HAS(sh("tail -1 log"), " of 1000");
	EXPECT_STREQ("none", sh("cat " FREEZE_ON));
}

/* A terminal signals the whole group: etmctl, its recorder and the command. */
CASE(keep_ends_at_ctrl_c_with_what_it_has_saved)
{
	NEEDS_PROBES();
	sh("(until [ -d kept/2 ] && [ \"$(cat " FREEZE_ON ")\" != none ]; do sleep 0.2; done\n"
	   " kill -INT -$(cat group)) &\n"
	   "setsid sh -c 'echo $$ > group\n"
	   " exec etmctl record --user --stop-on mark:a --keep 5 -o kept -- sh -c \"etmctl mark a; exec sleep 100\"' 2> log; wait");
	EXPECT_HAS(sh("cat log"), "kept holds 1 capture of 5");
	EXPECT_STREQ("1", sh("ls kept"));
	EXPECT_HAS(how_it_ended("kept/1"), "reached mark:a");
	EXPECT_STREQ("none", sh("cat " FREEZE_ON));
}

CASE(what_cannot_be_timed_is_refused_before_the_command_runs)
{
	NEEDS_PROBES();
	EXPECT_REFUSAL(1, "--function handle+4: that is not the entry",
		       RECORD "--function handle+4" LIMIT "--keep 2 -- ./stalls plainly 1 1 0");
	EXPECT_REFUSAL(1, "loops back to its first instruction",
		       RECORD "--function loops" LIMIT "-- ./untimed");
	EXPECT_REFUSAL(1, "a branch with pointer authentication",
		       RECORD "--function authenticates" LIMIT "-- ./untimed");
	EXPECT_REFUSAL(1, "leaves at its first instruction",
		       RECORD "--function only_returns" LIMIT "-- ./untimed");
	EXPECT_REFUSAL(2, "a mark needs a name", RECORD "--stop-on mark: -- touch ran");
	EXPECT_STREQ("", run("ls -d ran capture").out);
}

TEST_HARNESS_MAIN
