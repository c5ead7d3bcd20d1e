// SPDX-License-Identifier: GPL-2.0
/* Runs the manual's own echo recipes, and then the resources that they leave out. */
#include "lib/board-test.h"

/* Every recipe is for user code here, with A to H at the workload's steps. */
static void follow_recipe(const char *name)
{
	const char *variables = "";

	for (int letter = 'a'; letter <= 'h'; letter++)
		variables = format("%s%c=%llx; %c_END=%llx; ", variables, letter - 'a' + 'A',
				   address_of(format("step_%c", letter)), letter - 'a' + 'A',
				   end_of(format("step_%c", letter)));
	sh("awk '/^.. recipe: %s$/ { on = 1; next } on && /^    / { print; seen = 1 } seen && /^[^ ]/ { exit }' data/sysfs.rst > recipe; test -s recipe",
	   name);
	sh("%s recipe=$PWD/recipe; cd " DEVICES "/etm0; . $recipe", variables);
}

static u64 sum_of(const char *events, const char *kind)
{
	struct strings lines = split(events, "\n");
	u64 sum = 0;

	list_for_each(line, &lines)
		if (starts_with(*line, kind))
			sum += number_after(*line, kind);
	return sum;
}

static u64 instructions(void)
{
	return number_after(decoded("summary"), "): ");
}

static u64 capture_size(void)
{
	return number_after(sh("echo n=$(cat capture/*et[bfr]*.bin | wc -c)"), "n=");
}

CASE(timestamps_and_cycle_counts)
{
	struct strings lines;
	u64 last = 0;
	int stamps = 0;

	follow_recipe("timing");
	set_files(0, "addr_range=%llx %llx", address_of("fib"), end_of("burst"));
	EXPECT_EQ(10, count_lines(trace(0, "naps 10"), "burst"));
	lines = split(decoded("events"), "\n");
	list_for_each(line, &lines) {
		if (starts_with(*line, "timestamp ")) {
			EXPECT_LE(last, number_after(*line, " "));
			stamps += last < number_after(*line, " ");
			last = number_after(*line, " ");
		} else if (starts_with(*line, "cycles ")) {
			EXPECT_LE(0x40, number_after(*line, " "));
		}
	}
	EXPECT_LE(2, stamps);
	EXPECT_LT(instructions() / 2, sum_of(decoded("events"), "cycles "));
}

CASE(two_ranges)
{
	follow_recipe("ranges");
	EXPECT_STREQ("acca", steps_in(trace(0, "steps abcdcba")));
}

CASE(start_and_stop_with_all_eight_comparators)
{
	follow_recipe("start-stop");
	EXPECT_STREQ("abcdefghgb", steps_in(trace(0, "steps babdcdfefhghbgbd")));
}

CASE(a_counter)
{
	follow_recipe("counter");
	EXPECT_HAS(steps_in(trace(0, "steps abacadef")), "def");
	EXPECT_LACKS(steps_in(decoded("calls")), "c");
}

CASE(a_sequencer)
{
	follow_recipe("sequencer");
	EXPECT_STREQ("", steps_in(trace(0, "steps bdadf")));
	EXPECT_HAS(steps_in(trace(0, "steps dadbefcg")), "ef");
	EXPECT_LACKS(steps_in(decoded("calls")), "d");
	EXPECT_LACKS(steps_in(decoded("calls")), "g");
}

CASE(a_single_shot)
{
	follow_recipe("single-shot");
	EXPECT_EQ(0, count_lines(trace(0, "steps bc"), "[event 0]"));
	EXPECT_EQ(1, count_lines(trace(0, "steps ba...aca"), "[event 0]"));
}

CASE(strobing)
{
	u64 all;

	set_files(0, USER_STARTED);
	trace(0, "spin 6000");
	all = instructions();
	follow_recipe("strobe");
	trace(0, "spin 6000");
	EXPECT_LT(all / 20, instructions());
	EXPECT_GT(all / 5, instructions());
}

CASE(back_to_the_default)
{
	const char *calls;

	follow_recipe("ranges");
	follow_recipe("default");
	calls = record("-C 0", "steps abc");
	EXPECT_STREQ("abc", steps_in(calls));
	EXPECT_EQ(1, count_lines(calls, "__arm64_sys_exit_group"));
}

CASE(the_return_stack_shrinks_trace_and_branch_broadcast_grows_it)
{
	static const char *const modes[] = { "48001000", "48000000", "48000010" };
	u64 smaller = 0;

	for (size_t i = 0; i < ARRAY_SIZE(modes); i++) {
		set_files(0, "mode=%s; addr_range=%llx %llx", modes[i], address_of("fib"),
			  end_of("fib"));
		EXPECT_EQ(FIB_15_CALLS, count_lines(trace(0, "fib 15"), "fib"));
		EXPECT_LT(smaller, capture_size());
		smaller = capture_size();
	}

	/* Broadcast everywhere but in fib() is no broadcast at all. */
	set_files(0, "bb_ctrl=1");
	EXPECT_EQ(FIB_15_CALLS, count_lines(trace(0, "fib 15"), "fib"));
	EXPECT_GT(smaller, capture_size());
}

CASE(selector_pairs)
{
	/* Selector 2 is steps a and b; selector 3 is b and c. */
	static const struct {
		unsigned int first, second;
		const char *traced;
	} pairs[] = {
		{ 0x000000, 0x000000, "b" },   { 0x100000, 0x000000, "c" },
		{ 0x100000, 0x100000, "d" },   { 0x200000, 0x000000, "acd" },
		{ 0x200000, 0x100000, "bcd" }, { 0x300000, 0x100000, "abc" },
	};

	NEEDS_MODEL();
	set_files(0, USER_STARTED "; event_vinst=81; addr_range=%llx %llx resource",
		  address_of("step_a"), end_of("step_b"));
	set_files(0, "addr_idx=2; addr_range=%llx %llx resource", address_of("step_b"),
		  end_of("step_c"));
	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++) {
		set_files(0, "res_idx=2; res_ctrl=%x; res_idx=3; res_ctrl=%x",
			  pairs[i].first | 0x50001, pairs[i].second | 0x50002);
		EXPECT_STREQ(pairs[i].traced, steps_in(trace(0, "steps abcd")));
	}
}

CASE(a_vmid_comparator)
{
	NEEDS_MODEL();
	set_files(0, "mode=48000080; addr_range=0 ffffffffffff; addr_ctxtype=vmid; vmid_val=7");
	begin_trace(0);
	run_on(0, "steps a");
	sh("vboard-set 0 vmid 7");
	run_on(0, "steps b");
	EXPECT_STREQ("b", steps_in(end_trace()));
	EXPECT_HAS(decoded("events"), "vmid=7");
}

CASE(an_external_input)
{
	NEEDS_MODEL();
	set_files(0, USER_STARTED
		  "; ext_inp_sel=0900; res_idx=2; res_ctrl=2; event_vinst=2; stall_level=8");
	begin_trace(0);
	sh("vboard-set 0 input 8");
	run_on(0, "steps a");
	sh("vboard-set 0 input 9");
	run_on(0, "steps b");
	EXPECT_STREQ("b", steps_in(end_trace()));
}

CASE(an_overflow_is_reported_and_trace_resumes)
{
	NEEDS_MODEL();
	allow_deep_idle(false);
	set_files(0, USER_STARTED "; addr_range=%llx %llx", address_of("step_a"), end_of("step_h"));
	begin_trace(0);
	run_on(0, "steps a");
	sh("vboard-set 0 overflow 2");
	run_on(0, "steps bcde");
	EXPECT_STREQ("ade", steps_in(end_trace()));
	EXPECT_HAS(run("etmctl decode capture").err, "trace was lost in 1 overflow;");
}

CASE(delay_makes_a_trigger_late)
{
	u64 prompt;

	NEEDS_MODEL();
	follow_recipe("counter");
	set_files(0, "addr_idx=2; addr_range=%llx %llx", address_of("filler"), end_of("filler"));
	allow_deep_idle(false);
	trace(0, "steps aaa");
	prompt = instructions();
	sh("vboard-set 0 delay 20");
	trace(0, "steps aaa");
	EXPECT_LT(0, instructions());
	EXPECT_GT(prompt, instructions());
}

TEST_HARNESS_MAIN
