// SPDX-License-Identifier: GPL-2.0
/* record --whole. Where nothing may be lost the programs sleep often, in case the host is busy. */
#include "lib/board-test.h"

#define FIB_14_CALLS 1219
#define FIB_24_CALLS 150049

#define WHOLE "etmctl record --whole --user -o capture "
/* fib 24 then fills a third of the buffer, and fib 27 more than all of it. */
#define ONLY_FIB WHOLE "--range fib@workload --no-timestamps -C 0 --buffer-size 1M "
#define HELD(n)                                                     \
	"i=0; until [ $(grep -c ^hold= capture/etmctl.ini) -ge " #n \
	" ]; do [ $((i += 1)) -lt 300 ] || exit 1; sleep 0.1; done; "
#define CGROUPS "find /sys/fs/cgroup -name 'etmctl-*'"

static u64 lines_with(const char *text, const char *options)
{
	return number_after(sh("etmctl decode %s capture | grep -cF '%s'", options, text), "");
}

CASE(threads_and_children_lose_nothing_and_each_hold_is_shown)
{
	struct result result;
	const char *summary;
	u64 holds;

	NEEDS_A_LARGE_SINK();
	result = run(
		WHOLE
		"--buffer-size 2M -- sh -c './workload-threads pool 14 250; ./workload fib 15'");
	EXPECT_EQ(4 * 250 * FIB_14_CALLS + FIB_15_CALLS, calls_of("fib"));
	summary = decoded("summary");
	EXPECT_HAS(summary, "Losses: none");
	EXPECT_LACKS(summary, "Marks");

	holds = number_after(result.err, "it was held ");
	EXPECT_EQ(holds, number_after(summary, "Held: "));
	EXPECT_EQ(holds, lines_with("[held for ", "--format calls --depth 1"));
	EXPECT_EQ(holds, lines_with("[held]", "--format perfetto --depth 1"));
	EXPECT_STREQ("", sh(CGROUPS));
}

CASE(a_sink_on_the_chip_is_drained_too)
{
	const char *sink = has_device("etb0") ? "etb0" : "tmc_etf0";

	SKIP_UNLESS(has_device(sink), "needs an ETB or an ETF");
	EXPECT_REFUSAL(
		0, "it was held",
		WHOLE
		"--sink %s --range fib@workload -- sh -c 'for i in $(seq 20); do ./workload fib 14; sleep 0.1; done'",
		sink);
	EXPECT_EQ(20 * FIB_14_CALLS, calls_of("fib"));
}

CASE(a_trigger_keeps_its_state_across_a_drain)
{
	NEEDS_A_LARGE_SINK();
	EXPECT_REFUSAL(0, "it was held",
		       WHOLE "--buffer-size 1M --start main --stop exit -- ./workload fib 28");
	EXPECT_EQ(1, calls_of("printf"));
	EXPECT_EQ(0, calls_of("__run_exit_handlers"));
}

static u64 time_in_nap(void)
{
	return number_after(
		sh("etmctl decode --format folded --weight time capture | awk '/;nap[; ]/ { n += $NF } END { print n }'"),
		"");
}

static u64 duration_of_nap(void)
{
	return number_after(
		sh("etmctl decode --format calls --durations capture | awk '$NF == \"nap\" { printf \"%%d\", $2 * 1000 + 0.5 }'"),
		"");
}

static long longest_nap_ms(void)
{
	return (long)number_after(
		sh("etmctl decode --top 999 capture | awk '$NF == \"nap\" && NF > 3 { print int($(NF - 3)) }'"),
		"");
}

CASE(times_leave_a_hold_out)
{
	const char *slice, *extras;
	u64 folded, duration;
	long longest;

	NEEDS_A_LARGE_SINK();
	sh("etmctl record --user -C 0 -o capture -- ./timed 0 0");
	slice = sh("etmctl decode --format perfetto capture | grep '\"nap\"'");
	extras = sh("cat capture/etmctl.ini");
	folded = time_in_nap();
	duration = duration_of_nap();
	longest = longest_nap_ms();

	/* 20 ms of its 30. */
	sh("printf '[history]\\nhold=%llu %llu %llu 20000000\\n' >> capture/etmctl.ini",
	   number_after(strstr(extras, "[clock]"), "start=") +
		   1000 * (number_after(slice, "\"ts\":") + 1),
	   number_after(extras, "thread="), number_after(extras, "thread="));
	EXPECT_EQ(folded - 20000000, time_in_nap());
	EXPECT_EQ(duration - 20000000, duration_of_nap());
	EXPECT_GE(2, labs(longest - 20 - longest_nap_ms()));
	EXPECT_LACKS(
		run("etmctl decode --format calls --min-duration %lluns capture", duration).out,
		" nap\n");
}

CASE(a_late_drain_is_a_loss_and_the_next_comes_sooner)
{
	NEEDS_A_LARGE_SINK();
	EXPECT_REFUSAL(
		0, "trace was lost",
		ONLY_FIB
		"-- sh -c 'until [ -e capture/snapshot.ini ]; do sleep 0.1; done; kill -STOP $PPID; ./workload fib 27; kill -CONT $PPID; " HELD(
			1) "./workload fib 24; " HELD(2) "'");
	EXPECT_HAS(decoded("summary"), "exited with status 0");
	EXPECT_HAS(decoded("summary"), has_device("trbe0") ? "when the sink had no room" :
							     "wrapped before it was drained");
}

CASE(what_cannot_be_held_is_drained_with_gaps)
{
	NEEDS_DEVICE("tmc_etr0");
	sh(ONLY_FIB "2> log & " BEGUN "taskset 1 ./workload fib 26\n"
		    "until [ -s capture/tmc_etr0.bin ]; do sleep 0.1; done; kill $!; wait $!");
	EXPECT_HAS(decoded("summary"), "ran untraced during 1 drain: ");
	EXPECT_LACKS(decoded("summary"), "Held");

	EXPECT_REFUSAL(
		0, "is in another cgroup, so it cannot be held",
		"rm -r capture; " ONLY_FIB
		"-- sh -c 'echo $$ > /sys/fs/cgroup/cgroup.procs; ./workload fib 26; until [ -s capture/tmc_etr0.bin.zst ]; do sleep 0.1; done'");
	EXPECT_HAS(decoded("summary"), "ran untraced during 1 drain: ");
}

CASE(the_watch_keeps_off_the_traced_cpus)
{
	NEEDS_A_LARGE_SINK();
	EXPECT_STREQ(
		"1",
		sh(ONLY_FIB
		   "2> log & " BEGUN
		   "cat /proc/$!/task/*/status | grep -c 'Cpus_allowed_list:.1'; kill $!; wait $! || :"));
}

CASE(a_killed_record_leaves_nothing_frozen)
{
	NEEDS_A_LARGE_SINK();
	sh("mkfifo go; sh -c 'read word < go; touch thawed' & pid=$!\n" WHOLE
	   "--pid $pid 2> log & " BEGUN "echo 1 > $(" CGROUPS
	   ")/cgroup.freeze; killall -9 etmctl; wait $! || :; echo > go; wait $pid; test -e thawed\n"
	   "while [ \"$(" CGROUPS ")\" ]; do sleep 0.1; done");
}

CASE(max_size_ends_the_trace_and_not_the_command)
{
	struct result result;

	NEEDS_A_LARGE_SINK();
	result = run(
		ONLY_FIB
		"--max-size 256K -- sh -c './workload fib 24; until grep -q max-size log; do sleep 0.1; done; ./workload fib 25' 2> log");
	EXPECT_EQ(0, result.status);
	EXPECT_STREQ("46368\n75025", result.out);
	EXPECT_HAS(decoded("summary"), "the trace ends early: it reached --max-size");
	EXPECT_LE(256 * 1024,
		  number_after(sh("etmctl import capture -o plain; cat plain/t*.bin | wc -c"), ""));
	EXPECT_GE(FIB_24_CALLS, calls_of("fib"));
}

CASE(only_a_whole_run_is_compressed_unless_asked)
{
	static const struct {
		const char *options;
		const char *suffix;
	} runs[] = {
		{ "--whole", "zst" },
		{ "--whole --no-compress", "bin" },
		{ "--compress", "zst" },
	};

	NEEDS_A_LARGE_SINK();
	for (size_t i = 0; i < ARRAY_SIZE(runs); i++) {
		sh("rm -rf capture; etmctl record --user -C 0 %s -o capture -- ./workload fib 15",
		   runs[i].options);
		EXPECT_STREQ(runs[i].suffix, sh("ls capture/t*.bin* | sed 's/.*\\.//'"));
		EXPECT_EQ(FIB_15_CALLS, calls_of("fib"));
	}
	EXPECT_REFUSAL(2, "not both", WHOLE "--compress --no-compress -- true");
}

CASE(what_cannot_work_is_refused_before_the_command_runs)
{
	NEEDS_DEVICE("tmc_etr0");
	EXPECT_REFUSAL(2, "give one of them", WHOLE "--stop-on crash -- touch ran");
	EXPECT_REFUSAL(2, "--max-size limits --whole",
		       "etmctl record --max-size 1G -o capture -- touch ran");
	EXPECT_REFUSAL(1, "--whole needs cgroup v2",
		       "unshare -m sh -c 'umount /sys/fs/cgroup; " WHOLE "-- touch ran'");
	load_driver(MAINLINE);
	EXPECT_REFUSAL(1, "each drain would reset the trigger",
		       WHOLE "--start main --stop exit -- ./workload fib 1");
	EXPECT_STREQ("", run("ls -d ran capture; " CGROUPS).out);
}

TEST_HARNESS_MAIN
