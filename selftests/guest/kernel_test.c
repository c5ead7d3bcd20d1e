// SPDX-License-Identifier: GPL-2.0
/* What the driver does only on some kernels. */
#include "lib/board-test.h"

#define CPU 1

#define NEEDS_HOTPLUG_TO_END_RUNS() \
	SKIP_UNLESS(going_offline_ends_a_run(), "runs outlast hotplug on this kernel")

CASE(going_offline_ends_only_that_cpus_run_and_keeps_its_trace)
{
	NEEDS_HOTPLUG_TO_END_RUNS();
	set_files(0, USER_STARTED "; addr_range=%llx %llx", address_of("step_a"), end_of("step_h"));
	set_files(CPU, USER_STARTED "; addr_range=%llx %llx", address_of("step_a"),
		  end_of("step_h"));
	sh("etmctl start -C 0,%d", CPU);
	run_on(CPU, "steps ab");
	set_online(CPU, false);
	EXPECT_STREQ("0", get_file(CPU, "enable_source"));
	EXPECT_STREQ("1", get_file(0, "enable_source"));
	set_online(CPU, true);
	EXPECT_STREQ("0", get_file(CPU, "enable_source"));
	run_on(CPU, "steps c");
	run_on(0, "steps d");

	EXPECT_REFUSAL(0, "CPU 1: its run had already ended",
		       "etmctl stop -o capture --image workload");
	for (int cpu = 0; cpu <= CPU; cpu++)
		EXPECT_STREQ(cpu ? "ab" : "d",
			     steps_in(sh("etmctl decode --format calls --id %s capture",
					 get_file(cpu, "mgmt/trctraceid"))));
}

CASE(a_run_that_hotplug_ended_can_be_collected_and_begun_again)
{
	NEEDS_HOTPLUG_TO_END_RUNS();
	set_files(CPU, USER_STARTED);
	begin_trace(CPU);
	run_on(CPU, "steps ab");
	set_online(CPU, false);
	EXPECT_STREQ("ab", steps_in(end_trace()));
	EXPECT_REFUSAL(1, "nothing is tracing", "etmctl stop -o again");
	set_online(CPU, true);
	EXPECT_STREQ("cd", steps_in(trace(CPU, "steps cd")));
}

static u64 timestamps_at_level(int level)
{
	return number_after(
		sh("perf record -q -N -o data.perf -e cs_etm/timestamp=%d/u --per-thread ./bare; echo n=$(perf report -D -i data.perf | grep -c I_TIMESTAMP)",
		   level),
		"n=");
}

CASE(perf_sets_how_often_timestamps_come)
{
	u64 dense, sparse, fewest;

	SKIP_UNLESS(same(sh("cat " PMU "/format/timestamp"), "config:4-7"),
		    "this kernel's cs_etm has no timestamp levels");
	dense = timestamps_at_level(1);
	sparse = timestamps_at_level(7);
	fewest = timestamps_at_level(15);
	EXPECT_GT(dense, 2 * sparse);
	EXPECT_GT(sparse, fewest);
	EXPECT_LT(0, fewest);
}

TEST_HARNESS_MAIN
