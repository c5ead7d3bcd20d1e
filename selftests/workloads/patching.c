// SPDX-License-Identifier: GPL-2.0
/* Rewrites a function that another thread keeps calling, and prints how often old code ran. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>

#define MOV_W0(value) (0x52800000 | (value) << 5)
#define ADD_X1_1      0x91000421
#define RET	      0xd65f03c0

/* Long, so that the emulator is often in the middle of translating it. */
#define INSTRUCTIONS 200
#define ROUNDS	     3000

static uint32_t *code;

static unsigned int call(void)
{
	return ((unsigned int (*)(void))code)();
}

static void *keep_calling(void *unused)
{
	for (;;)
		call();
	return NULL;
}

static void make_it_return(unsigned int value)
{
	__atomic_store_n(code, MOV_W0(value), __ATOMIC_SEQ_CST);
	__builtin___clear_cache((char *)code, (char *)(code + INSTRUCTIONS));
}

int main(void)
{
	unsigned int stale = 0;
	pthread_t thread;

	code = mmap(NULL, INSTRUCTIONS * sizeof(*code), PROT_READ | PROT_WRITE | PROT_EXEC,
		    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (code == MAP_FAILED)
		return 1;
	for (int i = 0; i < INSTRUCTIONS; i++)
		code[i] = i < INSTRUCTIONS - 1 ? ADD_X1_1 : RET;
	make_it_return(0);
	if (pthread_create(&thread, NULL, keep_calling, NULL))
		return 1;

	for (unsigned int round = 1; round <= ROUNDS; round++) {
		/* The first store has the other thread translate it again as the second comes. */
		make_it_return(0);
		make_it_return(round);
		stale += call() != round;
	}
	printf("%u stale\n", stale);
	return 0;
}
