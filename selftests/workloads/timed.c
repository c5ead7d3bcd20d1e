// SPDX-License-Identifier: GPL-2.0
/*
 * timed NAP_MS SPINS: three calls of measured(), the second of which sleeps. For each it prints
 * two times in nanoseconds, by its own clock: one that the call includes, and one that includes
 * the call. Then it sleeps and spins, so that tracing ends long after the last call.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define NR_CALLS 3
#define PAUSE_US 30000
/*
 * In rounds of a loop. Trace knows a time only to within the timestamps on either side of it,
 * so a margin, which is long enough to have one, parts each reading of the clock from the call.
 */
#define MARGIN 600
#define WORK   20000

static long long inner;

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void spin(long rounds)
{
	while (rounds--)
		asm volatile("");
}

static void nap(void)
{
	usleep(PAUSE_US);
}

static void measured(int n)
{
	spin(MARGIN);
	inner = now();
	if (n == 1)
		nap();
	spin(WORK);
	inner = now() - inner;
	spin(MARGIN);
}

static void first_step(void)
{
	spin(MARGIN);
}

static void second_step(void)
{
	spin(MARGIN + 1);
}

static void last_step(void)
{
	spin(MARGIN + 2);
}

int main(int argc, char **argv)
{
	long long inside[NR_CALLS], outside[NR_CALLS];

	if (argc != 3)
		return 2;
	first_step();
	second_step();
	for (int n = 0; n < NR_CALLS; n++) {
		long long before = now();

		spin(MARGIN);
		measured(n);
		spin(MARGIN);
		outside[n] = now() - before;
		inside[n] = inner;
		usleep(PAUSE_US);
	}
	last_step();

	for (int n = 0; n < NR_CALLS; n++)
		printf("%lld %lld\n", inside[n], outside[n]);
	usleep(strtol(argv[1], NULL, 10) * 1000);
	for (long rounds = strtol(argv[2], NULL, 10); rounds--;)
		asm volatile("");
	return 0;
}
