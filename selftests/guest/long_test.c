// SPDX-License-Identifier: GPL-2.0
/* Runs that write many times what the buffer holds. They need a quiet host. */
#include "lib/board-test.h"

#define BUFFER_SIZE	  (1 << 20)
#define SMALL_BUFFER_SIZE (24 * 1024)
#define POOL		  "--user --buffer-size 1M -o capture -- ./workload-threads pool 22 110"
#define POOL_CALLS	  (4 * 110 * 57313ULL)

CASE(a_whole_run_decodes_to_its_exact_count_of_calls)
{
	u64 power_downs = on_model() ? model_count(1, "power_downs") : 0;

	NEEDS_A_LARGE_SINK();
	sh("etmctl record --whole " POOL);
	if (on_model())
		EXPECT_LT(power_downs + 100, model_count(1, "power_downs"));
	EXPECT_EQ(POOL_CALLS, calls_of("fib"));
	EXPECT_LT(50 * BUFFER_SIZE,
		  number_after(sh("etmctl import capture -o plain; cat plain/t*.bin | wc -c"), ""));
	EXPECT_HAS(sh("etmctl decode --no-times capture"), "Losses: none");
}

CASE(any_other_run_does_not)
{
	NEEDS_A_LARGE_SINK();
	EXPECT_REFUSAL(0, has_device("trbe0") ? "trace was lost" : "use 'record --whole'",
		       "etmctl record " POOL);
	EXPECT_GT(POOL_CALLS, calls_of("fib"));
}

CASE(a_slow_call_is_caught_every_time_in_a_buffer_a_tenth_of_the_run)
{
	const char *run = "-C 0 --user -o capture -- ./stalls plainly 1000 912 600";

	NEEDS_DEVICE("tmc_etr0");
	sh("etmctl record %s", run);
	EXPECT_LE(10 * SMALL_BUFFER_SIZE, number_after(sh("cat capture/t*.bin | wc -c"), ""));
	for (int i = 0; i < 20; i++) {
		const char *json;

		sh("rm -r capture; etmctl record --function handle --slower-than 400ms --buffer-size %d %s",
		   SMALL_BUFFER_SIZE, run);
		json = sh("etmctl decode --format latency --json --function handle capture");
		EXPECT_STREQ("false", json_at(json, "/slowest/0/returned"));
		EXPECT_STREQ("wait_for_disk", json_at(json, "/slowest/0/parts/0/mostly_in/0"));
	}
}

TEST_HARNESS_MAIN
