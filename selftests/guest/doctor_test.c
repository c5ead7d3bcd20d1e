// SPDX-License-Identifier: GPL-2.0
/* `etmctl doctor --test`: it passes on a sound board, and names the layer of each fault. */
#include "lib/board-test.h"

#define TEST_BOARD "etmctl doctor --test"

/* The cases that plant faults would show the same on the other boards. */
#define NEEDS_BOARD_A53()                                                           \
	SKIP_UNLESS(on_model() && is_a53(0) && is_a53(1) && has_device("tmc_etr0"), \
		    "needs board a53")

static const char *settings(void)
{
	return sh("cd " DEVICES "; cat */enable_s* */image; cat */buffer_size || true");
}

static u64 measured(const char *output, int cpu, const char *name)
{
	struct strings lines = split(output, "\n");

	list_for_each(line, &lines)
		if (starts_with(*line, format("measured: CPU %d ", cpu)) && strstr(*line, name))
			return number_after(*line, name);
	fail_case("CPU %d has no '%s' in: %s", cpu, name, output);
}

/* The other CPUs would only make it longer. */
static void keep_only_cpu_0(void)
{
	for (int cpu = 1; cpu < cpu_count(); cpu++)
		set_online(cpu, false);
}

CASE(it_passes_through_every_sink_and_leaves_the_board_as_it_was)
{
	struct strings sinks = split(sh("ls " DEVICES " | grep -E 'et[rfb]|trbe'"), "\n");
	const char *before, *output, *report;

	sh("etmctl set --user --function target@workload --nth 3 -C 0");
	before = settings();
	output = sh(TEST_BOARD " --report report");
	EXPECT_STREQ(before, settings());
	list_for_each(sink, &sinks)
		EXPECT_HAS(output, format(" into %s: the path", *sink));
	EXPECT_HAS(output, "deep idle, --timestamps, ");
	EXPECT_HAS(output, "--range, --exclude, --start and --stop, --function, --nth, ");
	EXPECT_HAS(output, " passed, 0 failed, ");

	report = sh("cat report");
	EXPECT_STREQ(sh("uname -r"), json_at(report, "/kernel"));
	EXPECT_STREQ("ok", json_at(report, "/findings/0/verdict"));
	if (!is_armv7())
		EXPECT_STREQ(get_file(1, "trcidr/trcidr4"),
			     json_at(report, "/units/1/id_registers/trcidr4"));
	EXPECT_HAS(json_at(report, "/topology"), sinks.at[0]);
}

CASE(each_fault_is_laid_at_its_layer)
{
	static const char *const faults[][2] = {
		{ "debugger 1", "access to the unit: a debugger" },
		{ "forbidden 1", "access to the unit: trace is forbidden" },
		{ "never-idle 1", "the unit or its driver: " },
		{ "overflow 3", "the trace bus: " },
		{ "refuse-suspend 1", "firmware: it refused" },
		{ "timestamps-stopped 1", "the timestamp generator: " },
	};

	NEEDS_BOARD_A53();
	keep_only_cpu_0();
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++) {
		struct result result = run("vboard-set 0 %s; " TEST_BOARD, faults[i][0]);

		sh("vboard-set 0 defaults");
		EXPECT_EQ(1, result.status);
		EXPECT_HAS(result.out, format("the fault is in %s", faults[i][1]));
		EXPECT_HAS(result.out, "skipped:  CPU 1: the path: it is offline");
	}
	EXPECT_HAS(run("vboard-set 0 abandon; " TEST_BOARD).out,
		   "access to the unit: perf or other software has claimed");
	load_driver(OURS);
}

CASE(it_fails_where_a_power_down_ends_the_trace)
{
	NEEDS_BOARD_A53();
	self->baseline.excused = true;
	keep_only_cpu_0();
	load_driver(MAINLINE);
	EXPECT_HAS(run(TEST_BOARD).out, "deep idle: the fault is in power management: ");
	/* Lockdep gives up if the other CPUs come back under mainline's driver. */
	load_driver(OURS);
}

CASE(it_measures_what_differs_between_cores)
{
	const char *closed = "timestamps with the filters closed: ", *output;

	NEEDS_BOARD_A53();
	sh("vboard-set 1 delay 10; vboard-set 1 port-rate 100; vboard-set 1 eager_timestamps 1");
	output = run(TEST_BOARD).out;
	/* A block of the padding has about 18 instructions. */
	EXPECT_GT(40, measured(output, 0, "trigger delay: "));
	EXPECT_LT(100, measured(output, 1, "trigger delay: "));
	EXPECT_EQ(0, measured(output, 0, "overflows: "));
	EXPECT_LT(0, measured(output, 1, "overflows: "));
	EXPECT_EQ(0, measured(output, 1, "overflows with --stall: "));
	EXPECT_GT(3, measured(output, 0, closed));
	EXPECT_LT(10, measured(output, 1, closed));
}

TEST_HARNESS_MAIN
