// SPDX-License-Identifier: GPL-2.0
/*
 * sample [WHAT]: built as Thumb and as Arm code, for the suites on 32-bit code. Between begin() and
 * end(), it runs the same instructions each time.
 */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define OUT_OF_LINE __attribute__((noipa))
#define KEEP(value) ({ asm volatile("" : : "r"(value) : "memory"); })

static _Alignas(64) char text[64];
static jmp_buf landing;
int *nowhere;

OUT_OF_LINE void begin(void)
{
	KEEP(1);
}

OUT_OF_LINE void end(void)
{
	KEEP(2);
}

OUT_OF_LINE int fib(int n)
{
	int sum;

	if (n < 2)
		return n;
	sum = fib(n - 1) + fib(n - 2);
	KEEP(sum);
	return sum;
}

static inline int clamp(int value)
{
	return value > 100 ? value - 100 : value + 3;
}

/* A table of branches, and conditional instructions. */
OUT_OF_LINE int step(int turn, int value)
{
	switch (turn % 6) {
	case 0:
		return value + 7;
	case 1:
		return value * 3;
	case 2:
		return clamp(value ^ 0x55);
	case 3:
		return value / (turn + 1);
	case 4:
		return value << 2;
	default:
		return -value;
	}
}

OUT_OF_LINE int wrapper(int turn, int value)
{
	return step(turn, value & 0xfff);
}

OUT_OF_LINE int compare(const void *a, const void *b)
{
	return *(const char *)a - *(const char *)b;
}

OUT_OF_LINE void escape(void)
{
	longjmp(landing, 1);
}

OUT_OF_LINE void landed(void)
{
	KEEP(3);
}

OUT_OF_LINE void mix(void)
{
	int value = 1;

	for (int turn = 0; turn < 30; turn++)
		value = wrapper(turn, value);
	snprintf(text, sizeof(text), "%d %x %.3f", value, value, value / 7.0);
	qsort(text, strlen(text), 1, compare);
	if (!setjmp(landing))
		escape();
	landed();
}

OUT_OF_LINE void handler(int number)
{
	KEEP(number);
}

OUT_OF_LINE void ask_kernel(void)
{
	struct timespec now;

	for (int i = 0; i < 10; i++)
		getppid();
	signal(SIGUSR1, handler);
	raise(SIGUSR1);
	usleep(200000);
	clock_gettime(CLOCK_MONOTONIC, &now);
	landed();
}

OUT_OF_LINE void fault(void)
{
	*nowhere = 1;
}

int main(int argc, char **argv)
{
	const char *what = argc > 1 ? argv[1] : "";
	void (*action)(void) = mix;

	if (!strcmp(what, "kernel"))
		action = ask_kernel;
	else if (!strcmp(what, "fault"))
		action = fault;
	begin();
	action();
	KEEP(fib(15));
	end();
	return 0;
}
