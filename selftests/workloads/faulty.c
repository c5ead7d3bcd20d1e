// SPDX-License-Identifier: GPL-2.0
/*
 * faulty WAY [N]: makes N calls, enough to fill a ring, and then dies in one of
 * the ways in the table below. Tests find lines by their comments.
 */
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define APART __attribute__((noipa))
/* After a call, it keeps that from being a tail call. */
#define STAY() ({ asm volatile("" ::: "memory"); })

#define UNMAPPED 0x5a5a5a50UL

typedef void way_fn(void);

static int *nowhere;
static way_fn *pointer;
static long calls;
static size_t length;
static unsigned int variable[4];
static const unsigned int constant[4] = { 0, 1 };
static sigjmp_buf recovery;

static APART void busy(void)
{
	STAY();
}

static APART void fill_ring(void)
{
	for (long i = 0; i < calls; i++)
		busy();
}

static APART void store(void)
{
	*nowhere = 1; /* the store */
}

static inline void inner(int *address)
{
	*address = 2; /* the inlined store */
}

static inline void outer(int *address)
{
	length++;
	inner(address); /* the inner call */
}

static APART void inlined(void)
{
	outer(nowhere); /* the outer call */
	busy();
}

static APART void in_library(void)
{
	length = strlen((char *)nowhere); /* the library call */
}

static APART void undefined(void)
{
	asm volatile("udf #0"); /* the undefined instruction */
}

static APART void trap(void)
{
	if (calls >= 0)
		__builtin_trap(); /* the trap */
}

static APART void aborts(void)
{
	abort(); /* the abort */
}

static APART void call(const void *target)
{
	/* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it is meant to crash */
	((way_fn *)target)(); /* the wild call */
	STAY();
}

static APART void call_null(void)
{
	call(NULL);
}

static APART void call_unmapped(void)
{
	call((void *)UNMAPPED);
}

static APART void call_variable(void)
{
	call(variable);
}

static APART void call_constant(void)
{
	call(constant);
}

static APART void call_misaligned(void)
{
	call((char *)busy + 2);
}

/* Its first instruction is harmless, and the third faults. */
static APART void landing(void)
{
	asm volatile("nop; nop; mov x0, #0; str x0, [x0]" ::: "x0"); /* the landing */
}

static APART void call_middle(void)
{
	call((char *)landing + 4);
}

static APART void jump(void)
{
	pointer(); /* the wild jump */
}

/* A frame record has the caller's record, and then the return address. */
static APART void overwrite(void **record, const void *address)
{
	record[1] = (void *)address;
}

static APART void return_to(const void *address)
{
	overwrite(__builtin_frame_address(0), address);
	asm volatile("nop");
} /* the wild return */

static APART void smash(void)
{
	return_to((void *)0x4141414141414140);
}

static APART void return_to_middle(void)
{
	return_to((char *)landing + 4);
}

/* The damage is to a frame that the ring loses, and nothing returns through it. */
static APART void spoil(const void *address)
{
	overwrite(__builtin_frame_address(0), address);
	fill_ring();
	store(); /* the spoilt store */
	STAY();
}

static APART void spoil_with_junk(void)
{
	spoil((void *)UNMAPPED);
}

static APART void *return_address(void)
{
	return __builtin_return_address(0);
}

static APART void spoil_with_code(void)
{
	spoil(return_address());
	STAY();
}

static APART void recurse(void) /* NOLINT(misc-no-recursion) */
{
	char room[200];

	asm volatile("" : : "r"(room) : "memory");
	/* So that a small ring holds fewer frames than the copy of the stack does. */
	for (int i = 0; i < 16; i++)
		busy();
	if (calls >= 0)
		recurse(); /* the recursion */
	STAY();
}

static void abort_later(int number)
{
	fill_ring(); /* NOLINT(bugprone-signal-handler) */
	abort(); /* the handler's abort */
}

static APART void in_handler(void)
{
	signal(SIGSEGV, abort_later);
	store(); /* the handled store */
	STAY();
}

static void recover(int number)
{
	siglongjmp(recovery, 1); /* NOLINT(bugprone-signal-handler) */
}

/* As libraries do, to learn what the CPU has. */
static APART void survive(void)
{
	signal(SIGILL, recover);
	signal(SIGSEGV, recover);
	signal(SIGQUIT, SIG_IGN);
	if (!sigsetjmp(recovery, 1))
		undefined();
	if (!sigsetjmp(recovery, 1))
		store();
	raise(SIGQUIT);
	raise(SIGTERM);
}

/* With little code and few tries, or this would push the sleeper's trace out of the ring. */
static int quit_once_asleep(int parent_stat)
{
	char line[64] = "";

	while (!strstr(line, ") S ") && !usleep(100000))
		if (pread(parent_stat, line, sizeof(line) - 1, 0) < 0)
			return 1;
	return kill(getppid(), SIGQUIT);
}

static APART void wait_for_quit(void)
{
	int own_stat = open("/proc/self/stat", O_RDONLY | O_CLOEXEC);

	/* A shell starts a background command with it ignored. */
	signal(SIGQUIT, SIG_DFL);
	if (!fork())
		_exit(quit_once_asleep(own_stat));
	for (;;)
		pause(); /* the wait */
}

static APART void *thread_main(void *unused)
{
	fill_ring();
	store(); /* the thread's store */
	return NULL;
}

static APART void in_thread(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, thread_main, NULL);
	pthread_join(thread, NULL);
}

static const struct way {
	const char *name;
	way_fn *die;
} ways[] = {
	{ "store", store },
	{ "inlined", inlined },
	{ "library", in_library },
	{ "undefined", undefined },
	{ "trap", trap },
	{ "abort", aborts },
	{ "null", call_null },
	{ "unmapped", call_unmapped },
	{ "variable", call_variable },
	{ "constant", call_constant },
	{ "misaligned", call_misaligned },
	{ "middle", call_middle },
	{ "jump", jump },
	{ "smash", smash },
	{ "return", return_to_middle },
	{ "junk", spoil_with_junk },
	{ "stale", spoil_with_code },
	{ "recurse", recurse },
	{ "handler", in_handler },
	{ "survive", survive },
	{ "quit", wait_for_quit },
	{ "thread", in_thread },
	{},
};

static APART void serve(const struct way *way)
{
	fill_ring();
	way->die(); /* the way */
	STAY();
}

int main(int argc, char **argv)
{
	const struct way *way = ways;

	while (argc > 1 && way->name && strcmp(way->name, argv[1]) != 0)
		way++;
	if (argc < 2 || !way->name)
		return 2;

	/* So that the compiler cannot tell what they hold, or that nothing reads them. */
	asm volatile("" : "=m"(nowhere), "=m"(pointer), "=m"(variable) : "m"(length));
	calls = argc > 2 ? strtol(argv[2], NULL, 10) : 1;
	serve(way); /* the serving */
	return 0;
}
