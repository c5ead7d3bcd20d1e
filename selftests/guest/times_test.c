// SPDX-License-Identifier: GPL-2.0
/* How long calls last in a timeline, against the program's own clock. */
#include "lib/board-test.h"

#define ALL_CALLS 7
/* The capture's clock is itself measured, over a short run. */
#define CLOCK_ERROR 0.03

struct trial {
	const char *options;
	/* A bit for each of the three calls that it traces. */
	unsigned int calls;
};

/* In nanoseconds, in the order in which they end. */
static struct numbers durations_of(const char *timeline, const char *function)
{
	struct strings lines = split(timeline, "\n");
	struct numbers durations = {};

	list_for_each(line, &lines)
		if (strstr(*line, format("\"name\":\"%s\"", function)))
			list_append(&durations,
				    (u64)(1000 * strtod(strstr(*line, "\"dur\":") + 6, NULL)));
	return durations;
}

/* Returns what is wrong, or "". The program's two times bound each call, however busy the host. */
static const char *check(const struct trial *trial)
{
	struct strings truths =
		split(sh("rm -rf capture; etmctl record -C 0 %s -o capture -- ./timed 300 0",
			 trial->options),
		      "\n");
	const char *timeline =
		sh("etmctl decode --format perfetto capture | grep -E '\"(measured|nap)\"'");
	struct numbers calls = durations_of(timeline, "measured"),
		       naps = durations_of(timeline, "nap");
	size_t found = 0;

	if (calls.count != __builtin_popcount(trial->calls))
		return format("%s: %zu calls", trial->options, calls.count);
	for (size_t n = 0; n < truths.count; n++) {
		double least = (double)number_after(truths.at[n], "");
		double most = (double)number_after(truths.at[n], " ");
		double shown = trial->calls & BIT(n) ? (double)calls.at[found++] : least;

		if (shown < least * (1 - CLOCK_ERROR) || shown > most * (1 + CLOCK_ERROR))
			return format("%s: call %zu is shown as %.0f ns, but took %.0f to %.0f",
				      trial->options, n + 1, shown, least, most);
	}
	list_for_each(nap, &naps)
		if ((double)*nap < 30e6 * (1 - CLOCK_ERROR))
			return format("%s: a sleep of 30 ms is shown as %llu ns", trial->options,
				      *nap);
	return "";
}

#define EXPECT_TRUE_TIMES(...)                                  \
	do {                                                    \
		const struct trial trials[] = { __VA_ARGS__ };  \
		for (size_t i = 0; i < ARRAY_SIZE(trials); i++) \
			EXPECT_STREQ("", check(&trials[i]));    \
	} while (0)

CASE(calls_last_as_long_as_the_program_says_under_each_filter)
{
	NEEDS_A_LARGE_SINK();
	EXPECT_TRUE_TIMES({ "--user", ALL_CALLS }, { "--range measured", ALL_CALLS },
			  { "--user --range measured --range spin", ALL_CALLS },
			  { "--user --exclude spin", ALL_CALLS });
}

CASE(calls_last_as_long_as_the_program_says_under_each_trigger)
{
	NEEDS_A_LARGE_SINK();
	EXPECT_TRUE_TIMES({ "--user --function measured", ALL_CALLS },
			  { "--user --function measured --nth 2", BIT(1) },
			  { "--user --function measured --once", BIT(0) },
			  { "--user --start second_step --stop last_step", ALL_CALLS },
			  { "--user --after first_step --after second_step", ALL_CALLS },
			  { "--user --after first_step --function measured", ALL_CALLS },
			  { "--user --after first_step --after second_step --function measured",
			    ALL_CALLS });
}

CASE(a_call_that_sleeps_in_traced_kernel_code_ends_when_it_returns)
{
	NEEDS_A_LARGE_SINK();
	EXPECT_TRUE_TIMES({ "--function measured --nth 2", BIT(1) });
}

CASE(times_hold_when_resources_are_late_or_timestamps_eager)
{
	NEEDS_MODEL();
	NEEDS_A_LARGE_SINK();
	sh("vboard-set 0 delay 3");
	EXPECT_TRUE_TIMES({ "--user --function measured --nth 3", BIT(2) });
	sh("vboard-set 0 delay 0; vboard-set 0 eager_timestamps 1");
	EXPECT_TRUE_TIMES({ "--user --function measured", ALL_CALLS },
			  { "--range measured", ALL_CALLS });
}

/* Strobing cuts calls anywhere, so only the end of the trace as a whole can be checked. */
CASE(strobed_calls_do_not_last_until_tracing_ends)
{
	const char *times;
	struct numbers calls;
	u64 longest = 0, total = 0;

	NEEDS_A_LARGE_SINK();
	times = sh("etmctl record -C 0 --strobe 500:2 --range spin -o capture -- ./timed 2000 0");
	calls = durations_of(decoded("perfetto"), "spin");
	list_for_each(call, &calls) {
		longest = max_t(u64, longest, *call);
		total += *call;
	}
	EXPECT_GT(2 * NS_PER_SECOND, longest);
	/* Its windows do have times of their own. */
	EXPECT_LT(number_after(times, "") / 4, total);
}

CASE(no_timestamps_are_asked_for_while_the_filters_are_closed)
{
	static const char *const options[] = {
		"--user --function measured --nth 2",
		"--user --function measured",
		"--user --after first_step --function measured",
		"--range measured --range nap",
		"--user --start second_step --stop last_step --exclude spin",
	};

	NEEDS_ETM4();
	NEEDS_MODEL();
	NEEDS_DEVICE("tmc_etr0");
	sh("vboard-set 0 eager_timestamps 1");
	for (size_t i = 0; i < ARRAY_SIZE(options); i++) {
		sh("rm -rf capture; etmctl record -C 0 %s --buffer-size 16K -o capture -- ./timed 0 3000000",
		   options[i]);
		EXPECT_EQ(1, count_lines(decoded("calls"), "nap")) TH_LOG("%s", options[i]);
		EXPECT_HAS(decoded("summary"), "Losses: none");
	}
}

TEST_HARNESS_MAIN
