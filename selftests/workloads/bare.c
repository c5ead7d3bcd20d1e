// SPDX-License-Identifier: GPL-2.0
/* With no C library, it runs the same instructions on any kernel, and under qemu-user. */
#include <sys/syscall.h>

#ifdef __arm__
#define NUMBER_REGISTER "r7"
#define RESULT_REGISTER "r0"
#define SKIP_UNLESS_BIT "tst %0, 1 << \\bit; beq 1f\n"
#else
#define NUMBER_REGISTER "x8"
#define RESULT_REGISTER "x0"
#define SKIP_UNLESS_BIT "tbz %w0, \\bit, 1f\n"
#endif

static unsigned int seed = 1;
static unsigned int total;

static void system_call(long number)
{
	register long call asm(NUMBER_REGISTER) = number;
	register long result asm(RESULT_REGISTER) = 0;

	asm volatile("svc 0" : "+r"(result) : "r"(call) : "memory");
}

static unsigned int next(void)
{
	seed = seed * 1103515245 + 12345;
	return seed >> 16;
}

static void loop(void)
{
	for (unsigned int n = next() % 40; n; n--)
		asm volatile("");
}

/* Branches with nothing else between them make every pattern of atoms. */
static void branches(void)
{
	asm volatile(".irp bit, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11\n" SKIP_UNLESS_BIT "nop\n"
		     "1:\n"
		     ".endr" ::"r"(next()));
}

static void recurse(void)
{
	if (next() % 8)
		recurse();
	total++;
}

static void into_kernel(void)
{
	if (next() % 8 == 0)
		system_call(SYS_getppid);
	asm volatile("isb");
}

/* The entry point. */
int main(void)
{
	static void (*const table[])(void) = { loop, branches, recurse, into_kernel };

	for (int i = 0; i < 600; i++)
		table[next() % 4]();
	system_call(SYS_exit);
	return 0;
}
