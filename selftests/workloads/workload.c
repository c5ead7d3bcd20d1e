// SPDX-License-Identifier: GPL-2.0
/*
 * Programs whose calls are known:
 *
 *   fib N             a recursive Fibonacci number
 *   naps N            N bursts, with a sleep after each
 *   steps LETTERS     step_a() to step_h() in that order; a dot sleeps, a digit moves to that CPU
 *   calls N K [MS]    N calls of target(); call K calls wanted(), the rest unwanted()
 *   spin N            N calls of filler()
 *   thread N          fib N, in a second thread
 *   pool N K          fib N, K times over with a sleep after each, in each of four threads
 *
 * Only workload-threads has the last two, since `record` uses no trigger for a program with threads.
 */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "workload.h"

#define NAP_US	      5000
#define FILLER_BLOCKS 48
#define POOL_THREADS  4

#define COUNTS(name)       \
	void name(void)    \
	{                  \
		counter++; \
	}

static unsigned long counter;

COUNTS(wanted)
COUNTS(unwanted)

int fib(int n)
{
	return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

/* Keeps other calls further apart than the hardware's resources are late. */
void filler(void)
{
	for (int i = 0; i < FILLER_BLOCKS; i++)
		asm volatile("");
}

void burst(void)
{
	counter += fib(5);
}

void ping(int n)
{
	if (n)
		pong(n - 1);
	counter++;
}

void pong(int n)
{
	ping(n);
	counter++;
}

COUNTS(step_a)
COUNTS(step_b)
COUNTS(step_c)
COUNTS(step_d)
COUNTS(step_e)
COUNTS(step_f)
COUNTS(step_g)
COUNTS(step_h)

static void move_to(int cpu)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(cpu, &cpus);
	sched_setaffinity(0, sizeof(cpus), &cpus);
}

static void steps(const char *letters)
{
	static void (*const table[])(void) = { step_a, step_b, step_c, step_d,
					       step_e, step_f, step_g, step_h };

	for (; *letters; letters++) {
		if (*letters >= 'a' && *letters <= 'h')
			table[*letters - 'a']();
		else if (*letters >= '0' && *letters <= '7')
			move_to(*letters - '0');
		else
			usleep(NAP_US);
		filler();
	}
}

static void calls(long count, long chosen, long pause_ms)
{
	for (long i = 1; i <= count; i++) {
		target(i == chosen, i % 3);
		filler();
		if (pause_ms)
			usleep(pause_ms * 1000);
	}
}

#ifdef WITH_THREADS
static void *second_thread(void *n)
{
	counter += fib((int)*(long *)n);
	return NULL;
}

static int fib_in_thread(long n)
{
	pthread_t thread;

	return pthread_create(&thread, NULL, second_thread, &n) || pthread_join(thread, NULL);
}

static void *pool_thread(void *data)
{
	const long *n_and_times = data;

	for (long i = 0; i < n_and_times[1]; i++) {
		counter += fib((int)n_and_times[0]);
		usleep(NAP_US);
	}
	return NULL;
}

static int fib_in_pool(long n, long times)
{
	long n_and_times[] = { n, times };
	pthread_t threads[POOL_THREADS];

	for (int i = 0; i < POOL_THREADS; i++)
		if (pthread_create(&threads[i], NULL, pool_thread, n_and_times))
			exit(1);
	for (int i = 0; i < POOL_THREADS; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
#else
static int fib_in_pool(long n, long times)
{
	return 2;
}

static int fib_in_thread(long n)
{
	return 2;
}
#endif

static long number(int argc, char **argv, int n)
{
	return n < argc ? strtol(argv[n], NULL, 10) : 0;
}

int main(int argc, char **argv)
{
	const char *name = argc > 2 ? argv[1] : "";
	long n = number(argc, argv, 2);
	int status = 0;

	if (!strcmp(name, "fib")) {
		printf("%d\n", fib((int)n));
	} else if (!strcmp(name, "naps")) {
		for (; n--; usleep(NAP_US))
			burst();
	} else if (!strcmp(name, "steps")) {
		steps(argv[2]);
	} else if (!strcmp(name, "calls")) {
		calls(n, number(argc, argv, 3), number(argc, argv, 4));
	} else if (!strcmp(name, "spin")) {
		while (n--)
			filler();
	} else if (!strcmp(name, "thread")) {
		status = fib_in_thread(n);
	} else if (!strcmp(name, "pool")) {
		status = fib_in_pool(n, number(argc, argv, 3));
	} else {
		fputs("usage: workload fib|naps|steps|calls|spin|thread|pool ARGUMENT...\n",
		      stderr);
		status = 2;
	}
	return status;
}
