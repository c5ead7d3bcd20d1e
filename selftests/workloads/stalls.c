// SPDX-License-Identifier: GPL-2.0
/*
 * stalls HOW COUNT SLOW MS: serves COUNT requests, of which every SLOWth waits for MS milliseconds
 * and then makes the mark "late". HOW is the way in which a request is served; see ways[].
 * A file called "stop" ends it after the next slow one.
 */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "etmctl-mark.h"

/* So that each stays one function, with its own name. */
#define WHOLE __attribute__((noipa))

#define WORK 5000

static int count, slow, wait_ms;

WHOLE void compute(int rounds)
{
	while (rounds--)
		asm volatile("");
}

WHOLE void wait_for_disk(void)
{
	usleep(wait_ms * 1000);
	asm volatile("");
}

WHOLE void handle(int request)
{
	compute(WORK);
	if (request % slow == 0)
		wait_for_disk();
	asm volatile("");
}

/* Its first instruction is a branch, and its last a tail call. */
WHOLE void forward(int request)
{
	if (request)
		handle(request);
}

WHOLE void descend(int request, int depth)
{
	if (depth)
		descend(request, depth - 1);
	/* After the inner calls have returned. */
	if (depth == 2)
		handle(request);
	asm volatile("");
}

WHOLE void recurse(int request)
{
	descend(request, 2);
}

/* The time goes by outside any call of handle(). */
WHOLE void pause_between(int request)
{
	handle(1);
	if (request % slow == 0)
		wait_for_disk();
}

static const struct way {
	const char *name;
	void (*serve)(int request);
	/* A second thread is in a quick call of handle() nearly all the time. */
	int has_rival;
} ways[] = {
	{ "plainly", handle },	      { "forwarded", forward },	 { "recursively", recurse },
	{ "pausing", pause_between }, { "rivalled", handle, 1 },
};

static void *serve_quickly(void *unused)
{
	for (;;)
		handle(1);
	return NULL;
}

int main(int argc, char **argv)
{
	const struct way *way = ways;
	pthread_t rival;

	if (argc != 5)
		return 2;
	while (strcmp(way->name, argv[1]) != 0)
		if (++way == ways + sizeof(ways) / sizeof(*ways))
			return 2;
	count = (int)strtol(argv[2], NULL, 10);
	slow = (int)strtol(argv[3], NULL, 10);
	wait_ms = (int)strtol(argv[4], NULL, 10);
	if (way->has_rival && pthread_create(&rival, NULL, serve_quickly, NULL))
		return 1;

	for (int request = 1; request <= count; request++) {
		way->serve(request);
		if (request % slow)
			continue;
		etmctl_mark("late", request, 0);
		if (!access("stop", F_OK))
			break;
	}
	return 0;
}
