// SPDX-License-Identifier: GPL-2.0
/* etmctl on a PTM or an ETMv3, by what the trace holds. It needs the model. */
#include "lib/board-test.h"

#define CPU    1
#define RECORD "rm -rf capture; etmctl record -o capture "

static const char *const programs[] = { "workload", "workload-arm", "workload-pie" };

/* A ring of 32K holds a small part of this run, so only the hardware can have picked the call. */
CASE(the_seventh_call_with_power_downs_between_calls)
{
	for (size_t i = 0; i < ARRAY_SIZE(programs); i++) {
		struct result result =
			run(RECORD
			    "--sink etb0 --user --function target --nth 7 -- ./%s calls 12 7 5",
			    programs[i]);

		EXPECT_LACKS(result.err, "tracing everything");
		EXPECT_STREQ("target wanted", names_in(decoded("calls")));
		EXPECT_LE(3, number_after(decoded("summary"), "calls, "));
	}
	EXPECT_STREQ("target wanted", names_in(record("--sink etb0 --function target --nth 65535",
						      "calls 65540 65535")));
}

CASE(a_function_that_addresses_cannot_bound_is_cut_at_decode)
{
	EXPECT_REFUSAL(0, "because fib is recursive",
		       RECORD "--user --function fib -- ./workload fib 15");
	EXPECT_EQ(FIB_15_CALLS, count_lines(decoded("calls"), "fib"));
	EXPECT_EQ(0, count_lines(decoded("calls"), "printf"));
}

CASE(ranges_exclusions_and_levels_share_one_list)
{
	EXPECT_STREQ("ac", steps_in(record("--user --exclude step_b", "steps abc")));
	EXPECT_LACKS(decoded("ranges"), "\nc0");
	EXPECT_STREQ("ac", steps_in(record("--exclude step_b", "steps abc")));
	EXPECT_HAS(decoded("calls"), "sys_exit_group");
}

CASE(after_counts_with_function_and_strobe_as_far_as_the_resources_go)
{
	EXPECT_STREQ("cc", steps_in(record("--user --after step_a --after step_b --function step_c",
					   "steps cbcac..bc..dc")));
	EXPECT_REFUSAL(
		1,
		"this needs 3 sequencer transitions (1 for --after, 2 for --nth), but the unit has 2",
		RECORD "--after step_a --function step_c --nth 2 -- ./workload steps a");
	EXPECT_REFUSAL(1, "this needs 4 counters (2 for --strobe, 2 for --nth), but the unit has 2",
		       RECORD "--strobe 100:10 --function step_c --nth 2 -- ./workload steps a");
}

CASE(every_preset_records)
{
	struct strings presets = split(sh("etmctl presets | grep -o '^[a-z]*'"), "\n");

	EXPECT_LE(6, presets.count);
	list_for_each(preset, &presets) {
		const char *calls = record(format("--preset %s", *preset), "fib 15");
		int count = count_lines(calls, "fib");
		bool is_partial = same(*preset, "kernel") || same(*preset, "autofdo");

		EXPECT_TRUE(is_partial ? count < FIB_15_CALLS : count == FIB_15_CALLS)
		TH_LOG("%d calls with %s", count, *preset);
		EXPECT_EQ(!!strstr("all kernel timing", *preset), !!strstr(calls, "sys_write"));
	}
}

CASE(the_kernel_decodes_as_it_was_patched_inside_the_call_that_entered_it)
{
	struct result calls;

	sh(RECORD "-- ./workload steps a.b");
	calls = run("etmctl decode --format folded capture");
	EXPECT_STREQ("", calls.err);
	EXPECT_EQ(
		0,
		run("etmctl decode --format folded capture | grep -q ';main;steps;usleep;.*;.system call.;.*;do_nanosleep;schedule'")
			.status);
	EXPECT_HAS(calls.out, ";main;steps;step_b ");
}

CASE(threads_are_told_apart_and_timed)
{
	sh("taskset 1 ./workload naps 9999 > /dev/null 2>&1 &");
	sh(RECORD "--user -- ./workload-threads pool 5 3");
	EXPECT_EQ(4 * 3 * 15, count_lines(decoded("calls"), "fib"));
	EXPECT_EQ(0, count_lines(decoded("calls"), "burst"));
	EXPECT_EQ(62, number_after(sh("cat capture/etmctl.ini"), "rate=") / 1000000);
	EXPECT_STREQ(
		"5",
		sh("etmctl decode --format calls capture | grep -o '.thread [0-9]* (workload' | sort -u | wc -l"));
}

CASE(a_whole_run_is_drained_from_an_etb)
{
	EXPECT_REFUSAL(
		0, "it was held",
		RECORD
		"--whole --sink etb0 --range fib@workload -- sh -c 'for i in $(seq 10); do ./workload fib 13; sleep 0.1; done'");
	EXPECT_EQ(10 * 753, calls_of("fib"));
}

CASE(the_faulting_instruction_of_a_crash_is_found_in_an_etb)
{
	struct result result = run(RECORD "--sink etb0 --user --stop-on data-abort -- ./crash");
	const char *last = sh("etmctl decode --last 5 capture");

	EXPECT_HAS(result.err, "got signal 11 (Segmentation fault) for address 0x4;");
	EXPECT_LACKS(result.err, "missed");
	EXPECT_HAS(last, "first:\n  read_value at crash.c:51\n  answer_query at crash.c:56\n");
	EXPECT_HAS(last, format("Faulting instruction:\n  %llx  read_value+0x0  ldr r0, [r0, #4]",
				number_after(result.err, "froze at ")));
}

CASE(only_a_real_fault_or_a_watched_place_freezes)
{
	EXPECT_REFUSAL(0, "data-abort never came",
		       RECORD "--user --no-timestamps --stop-on data-abort -- ./faults benign");
	EXPECT_REFUSAL(0, "got signal 7 ",
		       RECORD "--user --no-timestamps --stop-on data-abort -- ./faults bus");
	sh(RECORD "--no-timestamps --stop-on do_nanosleep -- ./workload steps ab.cd");
	EXPECT_STREQ("ab", steps_in(decoded("calls")));
	EXPECT_HAS(sh("etmctl decode --last 1 capture"), "first:\n  do_nanosleep");
}

CASE(show_list_and_status_speak_of_this_family)
{
	const char *list = sh("etmctl list --json");

	EXPECT_HAS(json_at(list, "/cpus/0/core"), "Cortex-A");
	EXPECT_HAS("PTMv1.1 ETMv3.5", json_at(list, "/cpus/0/architecture"));
	EXPECT_STREQ("8", json_at(list, "/cpus/0/resources/address_comparators"));
	EXPECT_STREQ("3", json_at(list, "/cpus/0/resources/sequencer_states"));
	EXPECT_HAS(sh("etmctl doctor"), "CPU 1 reaches etb0, tmc_etr0");

	sh("etmctl set --user --function step_c@workload --nth 4");
	EXPECT_HAS(sh("etmctl show"), "Traces only user code.\n");
	EXPECT_HAS(sh("etmctl show"), "Counter 1 starts at 3 and counts down when 0x");
	begin_trace(CPU);
	run_on(CPU, "steps cc");
	EXPECT_HAS(
		sh("etmctl status"),
		"  waiting for a start point\n  counter 1 is at 1\n  counter 2 is at 2\n  the sequencer is in state 1");

	set_files(0, "reset=1; enable_event=51");
	EXPECT_HAS(sh("etmctl show -C 0"), "never trace: the event that enables it");
}

CASE(a_saved_trigger_goes_on_after_a_reload)
{
	sh("etmctl set --user --function target@workload --nth 7");
	begin_trace(CPU);
	run_on(CPU, "calls 4 0");
	sh("etmctl save state; etmctl stop --discard");
	load_driver(OURS);
	sh("etmctl restore state");
	run_on(CPU, "calls 5 3");
	EXPECT_STREQ("target wanted", names_in(end_trace()));

	EXPECT_REFUSAL(1, "from different hardware", "etmctl restore data/v1.state");
}

CASE(the_sample_of_a_ptms_state_restores)
{
	if (!strstr(sh("etmctl list"), "PTM")) {
		EXPECT_REFUSAL(1, "ETMIDR was 0x411cf312 there",
			       "etmctl restore data/v1-ptm.state");
		return;
	}
	sh("etmctl restore data/v1-ptm.state");
	run_on(0, "calls 5 3");
	EXPECT_STREQ("target wanted", names_in(end_trace()));
}

CASE(etmctl_works_on_mainlines_driver_and_names_what_needs_ours)
{
	allow_deep_idle(false);
	load_driver(MAINLINE);
	allow_deep_idle(true);
	EXPECT_REFUSAL(0, "keeping the CPUs out of deep idle",
		       RECORD "--user --function target --nth 7 -- ./workload calls 12 7 5");
	EXPECT_STREQ("target wanted", names_in(decoded("calls")));

	sh("etmctl set --range step_a@workload --start step_b@workload; etmctl save state; etmctl show > before");
	sh("etmctl reset; etmctl restore state; etmctl show | cmp - before");
	EXPECT_REFUSAL(1, "before the first start point needs the coresight-etmx driver",
		       "etmctl set --stop step_a@workload");
	EXPECT_REFUSAL(1, "rmmod coresight-etm3x", RECORD "--stop-on crash -- true");
	EXPECT_HAS(sh("etmctl doctor"), "deep idle can power its unit down");
}

CASE(a_mark_stops_the_trace_and_a_slow_call_is_refused)
{
	sh(RECORD "--user --stop-on mark:late --nth 2 -- ./stalls plainly 20 4 0");
	EXPECT_HAS(sh("etmctl decode --last 1 capture"), "reached mark:late --nth 2");
	EXPECT_EQ(2, calls_of("wait_for_disk"));
	EXPECT_REFUSAL(1, "a 32-bit kernel cannot time calls",
		       RECORD "--function do_nanosleep --slower-than 1ms -- true");
}

TEST_HARNESS_MAIN
