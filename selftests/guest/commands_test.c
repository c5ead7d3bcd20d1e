// SPDX-License-Identifier: GPL-2.0
/* set, reset, show, status and list. */
#include "lib/board-test.h"

#define NTH "--user --function target@workload --nth 7 --timestamps"

CASE(a_preset_applies_and_options_override_it)
{
	sh("etmctl set --preset timing --no-cycles --user");
	EXPECT_EQ(FIB_15_CALLS, count_lines(record("", "fib 15"), "fib"));
	EXPECT_HAS(decoded("events"), "timestamp");
	EXPECT_LACKS(decoded("events"), "cycles ");
	EXPECT_LACKS(decoded("events"), "el=1");
}

CASE(every_preset_traces)
{
	struct strings names = split(sh("etmctl presets | awk '/^[^ ]/ { print $1 }'"), "\n");

	EXPECT_LE(6, names.count);
	list_for_each(name, &names) {
		/* A short run could fall wholly between two of autofdo's samples. */
		const char *options = format("-C 0 --preset %s %s", *name,
					     same(*name, "autofdo") ? "--strobe 500:4" : "");

		EXPECT_LT(10, count_lines(record(options, "spin 100"),
					  same(*name, "kernel") ? "handle_mm_fault" : "filler"))
		TH_LOG("%s", *name);
	}
}

CASE(reset_returns_to_the_default)
{
	const char *before = all_files(1);

	sh("etmctl set " NTH);
	EXPECT_STRNE(before, all_files(1));
	sh("etmctl reset -C 1");
	EXPECT_STREQ(before, all_files(1));
	EXPECT_STRNE(get_file(0, "image"), get_file(1, "image"));
}

CASE(dry_run_changes_nothing_and_its_lines_do_the_same)
{
	const char *before = all_files(0), *lines = sh("etmctl set --dry-run " NTH), *by_hand;
	struct strings each = split(lines, "\n");

	EXPECT_STREQ(before, all_files(0));
	list_for_each(line, &each)
		EXPECT_HAS(*line, "  # ");
	set_files(0, "addr_idx=6; addr_range=1000 2000");
	sh("%s", lines);
	by_hand = all_files(0);
	sh("etmctl reset; etmctl set " NTH);
	EXPECT_STREQ(by_hand, all_files(0));
	if (is_a53(0))
		EXPECT_STREQ(sh("etmctl set -C 0 --dry-run " NTH),
			     sh("etmctl set --dry-run --core cortex-a53 " NTH));
}

CASE(set_checks_every_cpu_before_it_changes_any)
{
	const char *before;

	NEEDS_MODEL();
	become(1, "a57");
	before = all_files(0);
	EXPECT_REFUSAL(1, "CPU 1: it cannot do --stall 4", "etmctl set --user --stall 4");
	EXPECT_STREQ(before, all_files(0));
	become(1, "a53");
}

/* Runs `set` with CPU 1's image file replaced by a plain one, or a pipe. */
static struct result set_with_stand_in(const char *meanwhile)
{
	return run("unshare -m sh -c 'mount --bind stand-in " DEVICES "/etm1/image; etmctl set " NTH
		   " & %s; wait $!'",
		   meanwhile);
}

CASE(set_reads_back_and_undoes_a_failure)
{
	const char *before;
	struct result result;

	set_files(
		0,
		"mode=8000801; addr_range=1000 2000 1; addr_idx=2; addr_range=3000 4000 resource");
	before = all_files(0);
	sh("mknod stand-in c 1 7");
	result = set_with_stand_in("true");
	EXPECT_EQ(1, result.status);
	EXPECT_HAS(result.err, "CPU 1: ");
	EXPECT_STREQ(before, all_files(0));

	sh("rm stand-in; mknod stand-in c 1 3");
	result = set_with_stand_in("true");
	EXPECT_HAS(result.err, "reads back as");
	EXPECT_STREQ(before, all_files(0));
}

CASE(an_interrupted_set_is_undone)
{
	const char *before = all_files(0);
	struct result result;
	sigset_t interrupt;

	/* A blocked signal that is pending at exec stays so: it arrives as if in mid-change. */
	sigemptyset(&interrupt);
	sigaddset(&interrupt, SIGINT);
	sigprocmask(SIG_BLOCK, &interrupt, NULL);
	result = run("kill -INT $$; exec etmctl set " NTH);
	EXPECT_EQ(1, result.status);
	EXPECT_HAS(result.err, "interrupted; nothing was changed");
	EXPECT_STREQ(before, all_files(0));
}

CASE(one_etmctl_at_a_time)
{
	struct result result = run("etmctl record --user -o capture -- etmctl set --kernel");

	EXPECT_HAS(result.err, "another etmctl is changing the trace units");
	EXPECT_HAS(result.err, "etmctl exited with status 1");
}

CASE(record_puts_everything_back_even_when_signalled)
{
	const char *sinks = "grep . " DEVICES "/*/enable_sink " DEVICES "/*/buffer_size";
	const char *before, *sinks_before = run("%s", sinks).out;

	set_files(0, "mode=8000801; addr_idx=2; addr_range=1000 2000 resource");
	before = all_files(0);
	record("--user --function target --once", "calls 2 1");
	EXPECT_STREQ(before, all_files(0));
	EXPECT_REFUSAL(0, "killed by signal 15",
		       "etmctl record --user -o second -- sh -c 'kill $PPID; exec sleep 100'");
	EXPECT_STREQ(before, all_files(0));
	EXPECT_STREQ(sinks_before, run("%s", sinks).out);
}

CASE(show_explains_what_echo_made)
{
	set_files(
		0,
		"mode=40000800; addr_range=1000 2000; addr_idx=2; addr_start=3000; res_idx=2; res_ctrl=40004; cntr_ctrl=2; cntr_val=5; res_idx=3; res_ctrl=20001; event_vinst=3");
	EXPECT_STREQ(
		"CPU 0:\n"
		"  Traces user code (EL0); but only when counter 0 is at zero; it waits for a start point.\n"
		"  Traces only 0x1000-0x2000.\n"
		"  Starts at 0x3000.\n"
		"  Counter 0 starts at 5 and counts down when 0x3000 runs.\n"
		"  Adds timestamps (--timestamps).\n"
		"  Sends a sync point every 4096 bytes.",
		sh("etmctl show -C 0"));
	EXPECT_STREQ("0x3000", json_at(sh("etmctl show --json"), "/cpus/0/registers/trcacvr2"));
}

CASE(show_recalls_the_options_until_they_are_stale)
{
	sh("etmctl set " NTH);
	EXPECT_HAS(sh("etmctl show -C 0"), "Set with: --user --function target@/");
	set_files(0, "cntr_val=1");
	EXPECT_LACKS(sh("etmctl show -C 0"), "Set with");
}

CASE(show_and_start_warn_when_nothing_can_be_traced)
{
	set_files(0, "res_idx=2; res_ctrl=20001; cntr_val=5; event_vinst=2");
	EXPECT_HAS(sh("etmctl show -C 0"), "Warning: this can never trace: the event");
	EXPECT_HAS(json_at(sh("etmctl show --json"), "/cpus/0/warnings/0"), "can never be true");
	EXPECT_HAS(sh("etmctl doctor"), "CPU 0 is configured never to trace");
	EXPECT_REFUSAL(0, "CPU 0 will never trace", "etmctl start -C 0");
	run_on(0, "steps ab");
	EXPECT_REFUSAL(1, "the capture is empty: CPU 0 can never trace", "etmctl stop -o capture");
}

#define TOUCH " -o capture -- touch ran"

CASE(a_function_of_the_other_level_is_refused_before_the_command_runs)
{
	EXPECT_REFUSAL(1, "have no such function, and --user leaves out the kernel's",
		       "etmctl record --user --function ksys_sync" TOUCH);
	EXPECT_REFUSAL(1, "and --user, from preset user, leaves out the kernel's",
		       "etmctl record --preset user --range ksys_sync" TOUCH);
	EXPECT_REFUSAL(1, "--range fib@workload: that is user code",
		       "etmctl record --kernel --range fib@workload" TOUCH);
	EXPECT_REFUSAL(1, "--function ksys_sync: that is kernel code",
		       "etmctl set --user --function ksys_sync");
	sh("test ! -e ran -a ! -e capture");
}

CASE(record_counts_the_configuration_in_place)
{
	EXPECT_REFUSAL(1, "in place, this would never trace: --function ksys_sync is kernel code",
		       "etmctl set --function ksys_sync; etmctl record --user" TOUCH);
	EXPECT_REFUSAL(1, "its included ranges lie in an exception level that is not traced",
		       "etmctl set --user --range fib@workload; etmctl record --kernel" TOUCH);
	EXPECT_REFUSAL(1, "what it includes is also excluded; change the filters",
		       "etmctl record --range ksys_sync --exclude ksys_sync" TOUCH);
	sh("test ! -e ran -a ! -e capture");

	sh("etmctl set -C 1 --range ksys_sync");
	EXPECT_REFUSAL(
		0, "CPU 1 will never trace",
		"etmctl record --user --no-timestamps -o capture -- taskset 1 ./workload fib 3");
}

CASE(a_point_in_the_other_level_still_works)
{
	const char *calls;

	EXPECT_STREQ("cd", steps_in(record("--user --after hrtimer_nanosleep", "steps ab.cd")));
	EXPECT_STREQ("ab", steps_in(record("--user --stop hrtimer_nanosleep", "steps ab.cd")));
	EXPECT_STREQ("c", steps_in(record(
				  "--user --start hrtimer_nanosleep --stop step_d --exclude step_d",
				  "steps ab.cde")));
	EXPECT_HAS(record("--user --event hrtimer_nanosleep", "steps a.b"),
		   "[event 0: hrtimer_nanosleep]");
	calls = record("--kernel --function usleep", "steps a.b");
	EXPECT_EQ(1, count_lines(calls, "hrtimer_nanosleep"));
	EXPECT_STREQ("", steps_in(calls));
}

CASE(a_name_that_is_taken_from_the_kernel_is_pointed_out)
{
	EXPECT_REFUSAL(
		0, "workload and its libraries have none; write ksys_sync@kernel",
		"etmctl record --user --no-timestamps --stop ksys_sync -o capture -- ./workload fib 3");
	EXPECT_REFUSAL(0, "taking ksys_sync from the kernel",
		       "etmctl set --user --start ksys_sync");
	EXPECT_STREQ("", sh("mkdir kernel; etmctl set --user --start ksys_sync@kernel 2>&1"));
	EXPECT_HAS(sh("etmctl show -C 0"), "--start ksys_sync@kernel");
}

CASE(status_shows_the_run_and_its_progress)
{
	const char *json;

	NEEDS_MODEL();
	EXPECT_HAS(sh("etmctl status"), "CPU 0: not tracing");
	sh("etmctl set " NTH "; etmctl start -C 0 --sink tmc_etf0");
	run_on(0, "calls 4 0");
	power_down(0, 10);
	EXPECT_HAS(sh("etmctl status"), "CPU 0: tracing into tmc_etf0, ");
	EXPECT_HAS(sh("etmctl status"), "counter 1 is at 2");
	json = sh("etmctl status --json");
	EXPECT_STREQ("tmc_etf0", json_at(json, "/cpus/0/sink"));
	EXPECT_STREQ("2", json_at(json, "/cpus/0/live/cntr_val1"));
	EXPECT_STREQ("false", json_at(json, "/cpus/1/tracing"));
	EXPECT_LE(10, number_after(json_at(json, "/cpus/0/power_downs"), ""));
	EXPECT_REFUSAL(0, "applies from the next start", "etmctl set --kernel");
}

CASE(list_shows_resources_and_paths)
{
	const char *json = sh("etmctl list --json");

	NEEDS_MODEL();
	EXPECT_HAS(sh("etmctl list"), "CPU 1: etm1, Cortex-A53, ETMv4.0, driver coresight-etmx");
	EXPECT_HAS(sh("etmctl list"), "etm1 -> funnel0 -> tmc_etf0 -> replicator0 -> tmc_etr0\n");
	EXPECT_HAS(sh("etmctl list --dot"), "\"replicator0\" -> \"tpiu0\";");
	EXPECT_STREQ("8", json_at(json, "/cpus/1/resources/address_comparators"));
	EXPECT_STREQ("replicator0", json_at(json, "/cpus/1/sinks/1/path/3"));
}

TEST_HARNESS_MAIN
