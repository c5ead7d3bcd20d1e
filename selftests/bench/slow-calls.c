// SPDX-License-Identifier: GPL-2.0
/* How many instructions --slower-than adds to each call, counted in a trace of the kernel too. */
#include "lib/board.h"

#define FEW  100
#define MANY 2100

static double instructions_for(const char *options, int calls)
{
	sh("rm -rf capture; etmctl record -C 1 --no-timestamps %s -o capture -- ./requests %d 0",
	   options, calls);
	/* An interrupt is a line of its own, so that the emulator's speed does not count. */
	return strtod(
		sh("etmctl decode --format folded capture | awk '/;serve[; ]/ && !/;.irq./ { n += $NF } END { print n }'"),
		NULL);
}

/* The difference between two runs leaves out the first call, which sets the probes' slot up. */
static double cost(const char *options)
{
	return (instructions_for(options, MANY) - instructions_for(options, FEW)) / (MANY - FEW);
}

int main(void)
{
	struct baseline baseline = {};
	double plain, timed;

	board_prepare(&baseline);
	plain = cost("");
	timed = cost("--function handle --slower-than 10s");
	printf("Instructions for each call: %.0f, and %.0f with --slower-than, which adds %.0f\n",
	       plain, timed, timed - plain);
	board_finish(&baseline);
	return 0;
}
