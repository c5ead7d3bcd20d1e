// SPDX-License-Identifier: GPL-2.0
/* Board `mixed`: an A53, an A57, a minimal unit and a maximal one, in two clusters. */
#include "lib/board-test.h"

#define NEEDS_MIXED() SKIP_UNLESS(on_model() && has_device("tmc_etf1"), "needs board mixed")

CASE(every_core_survives_power_down_in_one_capture)
{
	NEEDS_MIXED();
	sh("etmctl set --preset user -C 0,1,3; etmctl set --user -C 2; etmctl start");
	for (int cpu = 0; cpu < 4; cpu++)
		run_on(cpu, "naps 10");
	end_trace();
	for (int cpu = 0; cpu < 4; cpu++)
		EXPECT_EQ(10, count_lines(sh("etmctl decode --format calls --id %s capture",
					     get_file(cpu, "mgmt/trctraceid")),
					  "burst"));
}

CASE(each_cluster_reaches_only_its_own_etf)
{
	NEEDS_MIXED();
	EXPECT_REFUSAL(1, "cannot reach an on-chip sink called tmc_etf0",
		       "etmctl start --sink tmc_etf0");
}

CASE(resources_are_allocated_for_each_core)
{
	const char *many =
		"--user --range step_a --range step_b --range step_c --range step_d --range step_f --range step_h";

	NEEDS_MIXED();
	EXPECT_STREQ("abcdfh", steps_in(record(format("-C 3 %s", many), "steps abcd..efgh")));
	EXPECT_REFUSAL(
		1, "CPU 0: this needs 12 address comparators (12 for --range), but the unit has 8",
		"etmctl record %s -o no -- ./workload fib 1", many);
	EXPECT_REFUSAL(
		1, "CPU 2: this needs 2 address comparators (2 for --range), but the unit has 0",
		"etmctl set --range fib@workload");
	EXPECT_STREQ("0x0", get_file(0, "regs/trcviiectlr"));
}

CASE(a_trigger_goes_to_a_core_that_can_do_it)
{
	NEEDS_MIXED();
	EXPECT_REFUSAL(
		0, "on CPU 3 only",
		"etmctl record --user --function target --nth 7 --strobe 2:2 -o capture -- ./workload calls 12 7 5");
	EXPECT_EQ(0, count_lines(decoded("calls"), "unwanted"));
	EXPECT_HAS(decoded("events"), "target+");
}

CASE(the_last_of_every_resource_works_on_the_maximal_unit)
{
	NEEDS_MIXED();
	set_files(3,
		  USER_STARTED "; addr_idx=f; addr_single=%llx; addr_ctxtype=all; addr_context=7",
		  address_of("step_a"));
	set_files(
		3,
		"ctxid_masks=0 0f000000; vmid_idx=7; vmid_val=12345678; sshot_idx=7; sshot_ctrl=1008000");
	set_files(3, "res_idx=1e; res_ctrl=30080; cntr_idx=3; cntr_ctrl=1e; cntr_val=2");
	set_files(3, "res_idx=1f; res_ctrl=20008; event_vinst=1f");
	sh("vboard-set 3 vmid 0x12345678");
	EXPECT_HAS(steps_in(trace(3, "steps a..b..acd")), "cd");
	EXPECT_LACKS(steps_in(decoded("calls")), "b");
}

CASE(the_minimal_unit_has_only_its_own_files)
{
	NEEDS_MIXED();
	EXPECT_STREQ("ENOENT", get_file(2, "regs/trcviiectlr"));
	EXPECT_STREQ("ENOENT", get_file(2, "live/seq_state"));
	EXPECT_STREQ("ENOENT", get_file(1, "regs/trcstallctlr"));
	set_files(2, USER_STARTED "; vinst_pe_cmp_start_stop=10000; sshot_pe_ctrl=3");
	write_file("/sys/module/coresight_etmx/parameters/program_all", "1");
	EXPECT_STREQ("ab", steps_in(trace(2, "steps a..b")));
}

TEST_HARNESS_MAIN
