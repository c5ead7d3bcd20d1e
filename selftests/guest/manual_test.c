// SPDX-License-Identifier: GPL-2.0
/* Runs the manual's examples of recording. */
#include "lib/board-test.h"

CASE(every_example_of_recording_runs)
{
	struct strings examples =
		split(sh("grep -h '^    etmctl ' data/recording.rst data/crashes.rst"), "\n");

	NEEDS_DEVICE("tmc_etr0");
	EXPECT_LE(10, examples.count);
	setenv("server", sh("./workload naps 99999 > /dev/null 2>&1 & echo $!"), true);
	list_for_each(example, &examples) {
		struct result result = run("%s", *example);

		EXPECT_EQ(0, result.status)
		TH_LOG("%s: %s", *example, escape(result.err, ""));
		EXPECT_LACKS(result.err, "no code");
	}
}

TEST_HARNESS_MAIN
