// SPDX-License-Identifier: GPL-2.0
/* etmctl's filters and triggers, by what the trace holds. */
#include "lib/board-test.h"

/* In blocks. The workload keeps its calls further apart than this. */
#define DELAY 6

/* Runs the loop's body as the hardware is, and then, on the model, with its resources late. */
#define for_each_delay(delay) for (int delay = 0; set_delay(delay); (delay) += DELAY)

static bool set_delay(int delay)
{
	if (!on_model() || delay > DELAY)
		return delay == 0;
	sh("for cpu in $(seq 0 %d); do vboard-set $cpu delay %d; done", cpu_count() - 1, delay);
	return true;
}

static void expect_only_the_wanted_call(struct __test_metadata *_metadata, const char *calls)
{
	EXPECT_STREQ("target wanted", names_in(calls));
}

CASE(function_holds_every_call_with_its_callees_and_nothing_else)
{
	EXPECT_STREQ("\n  target\n    unwanted\n  target\n    wanted\n  target\n    unwanted",
		     strchrnul(record("--user --function target", "calls 3 2"), '\n'));
}

CASE(the_seventh_call_with_power_downs_between_calls)
{
	for_each_delay(delay) {
		expect_only_the_wanted_call(_metadata,
					    record("--function target --nth 7 --user --timestamps",
						   "calls 12 7 5"));
		EXPECT_HAS(decoded("events"), "timestamp");
		if (on_model())
			EXPECT_LE(3, number_after(decoded("summary"), "calls, "));
	}
}

CASE(the_seventh_call_while_another_process_makes_the_same_calls)
{
	sh("taskset 1 ./workload calls 2000000000 0 > /dev/null 2>&1 &");
	for_each_delay(delay)
		expect_only_the_wanted_call(_metadata,
					    record("-C 0 --user --function target --nth 7",
						   "calls 12 7 5"));
}

CASE(calls_on_either_side_of_a_counters_width)
{
	static const int numbers[] = { 2, 65536, 65537, 131075 };

	NEEDS_ETM4();
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		expect_only_the_wanted_call(
			_metadata, record(format("--user --function target --nth %d", numbers[i]),
					  format("calls %d %d", numbers[i] + 2, numbers[i])));
}

CASE(a_stateful_trigger_pins_the_command_and_says_so)
{
	struct result result = run(
		"etmctl record --user --start 0x1000 -o capture -- grep Cpus_allowed_list /proc/self/status");

	EXPECT_HAS(result.err, "on CPU 0 only");
	EXPECT_STREQ("Cpus_allowed_list:\t0", result.out);
}

CASE(once)
{
	for_each_delay(delay) {
		expect_only_the_wanted_call(_metadata, record("--user --function target --once",
							      "calls 6 1 5"));
		EXPECT_STREQ("acb", steps_in(record("--user --start step_a --stop step_b --once",
						    "steps bda..cb..daeb")));
	}
}

CASE(start_with_stop)
{
	for_each_delay(delay)
		EXPECT_STREQ("fcbfeb", steps_in(record("--user --start step_f --stop step_b",
						       "steps af..cb..dfebg")));
	EXPECT_STREQ("abf", steps_in(record("--user --start step_f --stop step_b --started",
					    "steps abcf")));
}

CASE(start_and_stop_are_trimmed_to_the_instruction)
{
	u64 start = address_of("step_a") + 4;
	const char *once = format("%llx %llx", start, start + (is_armv7() ? 6 : 8));

	/* An ETMv3 traces instructions one by one, so each is a range. */
	if (strstr(sh("etmctl list"), "ETMv3"))
		once = format("%1$llx %2$llx\n%2$llx %3$llx\n%3$llx %4$llx", start, start + 2,
			      start + 4, start + 6);
	record("--user --start step_a+4 --stop step_a+8", "steps aba");
	EXPECT_STREQ(format("%1$s\n%1$s", once), decoded("ranges"));
}

CASE(after_a_then_b)
{
	const char *options = "--user --after step_a --after step_b";

	for_each_delay(delay) {
		record(options, "steps bc..ad");
		EXPECT_STREQ("", decoded("ranges"));
		EXPECT_STREQ("ef", steps_in(record(format("%s --range step_d-step_g", options),
						   "steps dbda..d..b..ef")));
	}
}

CASE(one_after_is_exact)
{
	for_each_delay(delay)
		EXPECT_STREQ("bca", steps_in(record("--user --after step_b", "steps a..bca")));
}

CASE(calls_are_counted_from_an_after)
{
	NEEDS_ETM4();
	for_each_delay(delay) {
		const char *calls =
			record("--user --after step_a --after step_b --function step_c --nth 2",
			       "steps cac..bc..ccc");

		EXPECT_STREQ("c", steps_in(calls));
		EXPECT_STREQ("", steps_in(record("--user --after step_a --function step_c --nth 2",
						 "steps cccac")));
	}
}

CASE(strobing_keeps_about_its_share)
{
	for_each_delay(delay) {
		int kept = count_lines(record("--user --strobe 2000:10", "spin 20000"), "filler");

		EXPECT_LT(1000, kept);
		EXPECT_GT(4000, kept);
	}
}

CASE(ranges_and_exclusions)
{
	EXPECT_STREQ("acf",
		     steps_in(record("--user --range step_a-step_c --range step_f --exclude step_b",
				     "steps abcdefg")));
}

CASE(events_mark_the_trace_by_name)
{
	const char *calls;

	NEEDS_ETM4();
	calls = record("--user --event step_b --event step_c+4", "steps abcb");
	EXPECT_EQ(2, count_lines(calls, "[event 0: step_b]"));
	EXPECT_EQ(1, count_lines(calls, "[event 1: step_c+4]"));
}

CASE(one_thread_by_comparator)
{
	const char *pid;

	sh("mkfifo go");
	pid = sh(
		"taskset 1 sh -c 'read line < go; exec ./workload steps ab' > /dev/null 2>&1 & echo $!");
	sh("etmctl set --user --tid %s", pid);
	begin_trace(0);
	run_on(0, "steps cd");
	sh("echo > go; while grep -qs '^State:.[RSD]' /proc/%s/status; do sleep 0.05; done", pid);
	EXPECT_STREQ("ab", steps_in(end_trace()));
}

CASE(symbols_resolve_in_a_position_independent_program)
{
	sh("etmctl record --user --function target --nth 3 -o capture -- ./workload-pie calls 5 3");
	expect_only_the_wanted_call(_metadata, decoded("calls"));
}

CASE(kernel_and_module_symbols_come_from_kallsyms)
{
	EXPECT_EQ(1, count_lines(record("--kernel --function hrtimer_nanosleep --nth 3", "naps 5"),
				 "hrtimer_nanosleep"));
	EXPECT_HAS(decoded("calls"), "  do_nanosleep\n");

	sh("etmctl record --range etmx_show@coresight-etmx -o module -- cat " DEVICES "/etm0/cpu");
	EXPECT_LE(1, count_lines(sh("etmctl decode --format calls module"), "etmx_show"));
}

TEST_HARNESS_MAIN
