// SPDX-License-Identifier: GPL-2.0
/*
 * One function sleeps and one computes. It prints how long each took, by its own clock.
 * With any argument, a child does the same.
 */
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define OUT_OF_LINE __attribute__((noipa))

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

OUT_OF_LINE int nap(void)
{
	return usleep(400000) != 0;
}

OUT_OF_LINE void compute(void)
{
	for (int i = 0; i < 300000; i++)
		asm volatile("nop");
}

int main(int argc, char **argv)
{
	long long start = now(), woke, end;

	if (argc > 1 && fork() < 0)
		return 1;
	nap();
	woke = now();
	compute();
	end = now();
	printf("nap %lld\ncompute %lld\n", woke - start, end - woke);
	return 0;
}
