// SPDX-License-Identifier: GPL-2.0
/* Coroutines by swapcontext(), tail calls, and calls into a library that has no symbols. */
#include <string.h>
#include <ucontext.h>

#define TURNS	    10
#define OUT_OF_LINE __attribute__((noipa))
#define WORK()	    ({ asm volatile("nop" ::: "memory"); })

static ucontext_t scheduler, contexts[2];
static char stacks[2][64 * 1024], from[4096], to[4096];

OUT_OF_LINE void yield(int who)
{
	swapcontext(&contexts[who], &scheduler);
	WORK();
}

OUT_OF_LINE void read_some(void)
{
	WORK();
}

OUT_OF_LINE void write_some(void)
{
	WORK();
}

OUT_OF_LINE void reader(void)
{
	for (;; read_some())
		yield(0);
}

OUT_OF_LINE void writer(void)
{
	for (;; write_some())
		yield(1);
}

OUT_OF_LINE void resumed(void)
{
	WORK();
}

OUT_OF_LINE void schedule(void)
{
	for (int i = 0; i < 2; i++) {
		getcontext(&contexts[i]);
		contexts[i].uc_stack = (stack_t){ .ss_sp = stacks[i],
						  .ss_size = sizeof(stacks[i]) };
		makecontext(&contexts[i], i ? writer : reader, 0);
	}
	for (int i = 0; i < 2 * (TURNS + 1); i++) {
		swapcontext(&scheduler, &contexts[i % 2]);
		resumed();
	}
}

OUT_OF_LINE void helper(int count)
{
	while (count--)
		WORK();
}

OUT_OF_LINE void wrapper(void)
{
	helper(1000);
}

void pong(int count);

OUT_OF_LINE void ping(int count)
{
	if (count)
		pong(count - 1);
}

OUT_OF_LINE void pong(int count)
{
	ping(count);
}

OUT_OF_LINE void copy(size_t size)
{
	memcpy(to, from, size);
	if (memcmp(to, from, size) != 0)
		WORK();
}

int main(void)
{
	schedule();
	wrapper();
	ping(500);
	for (int i = 0; i < 100; i++)
		copy(sizeof(to));
	return 0;
}
