// SPDX-License-Identifier: GPL-2.0
/* record --whole on four threads that write over 50 times the buffer. It needs a quiet host. */
#include "lib/board-test.h"

#define BUFFER_SIZE (1 << 20)
#define POOL	    "--user --buffer-size 1M -o capture -- ./workload-threads pool 22 110"
#define POOL_CALLS  (4 * 110 * 57313ULL)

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

TEST_HARNESS_MAIN
