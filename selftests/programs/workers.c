// SPDX-License-Identifier: GPL-2.0
/*
 * Calls that start and stop points cannot follow. Three threads each call work() CALLS times, and
 * sleep inside it. Then one call is left by longjmp(), and one is recursive.
 *
 *   workers FIFO   waits for a line from FIFO once the threads are there
 */
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define THREADS	    3
#define CALLS	    100
#define OUT_OF_LINE __attribute__((noipa))
#define WORK()	    ({ asm volatile("nop" ::: "memory"); })
#define EMPTY(name)                 \
	OUT_OF_LINE void name(void) \
	{                           \
		WORK();             \
	}

static pthread_barrier_t ready;
static jmp_buf landing;

EMPTY(inside)
EMPTY(outside)
EMPTY(chosen)

OUT_OF_LINE void work(int is_chosen)
{
	usleep(100);
	if (is_chosen)
		chosen();
	inside();
	WORK();
}

static void *worker(void *unused)
{
	pthread_barrier_wait(&ready);
	for (int i = 0; i < CALLS; i++) {
		work(0);
		outside();
	}
	return NULL;
}

OUT_OF_LINE void escape(int does_jump)
{
	inside();
	if (does_jump)
		longjmp(landing, 1);
	WORK();
}

OUT_OF_LINE void recurse(int depth)
{
	if (depth)
		recurse(depth - 1);
	inside();
	WORK();
}

int main(int argc, char **argv)
{
	pthread_t threads[THREADS];
	FILE *fifo;

	pthread_barrier_init(&ready, NULL, THREADS + 1);
	for (int i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, worker, NULL);
	fifo = argc > 1 ? fopen(argv[1], "r") : NULL;
	if (fifo && (fgetc(fifo) == EOF || fclose(fifo)))
		return 1;
	pthread_barrier_wait(&ready);
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	work(1);
	work(0);

	if (!setjmp(landing))
		escape(1);
	outside();
	escape(0);
	for (int i = 2; i < 5; i++) {
		recurse(i);
		outside();
	}
	return 0;
}
