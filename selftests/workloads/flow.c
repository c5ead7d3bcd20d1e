// SPDX-License-Identifier: GPL-2.0
/*
 * Every way of leaving a function that a call tree must get right. Each case ends
 * by calling a function named after it, whose depth shows that the tree recovered.
 *
 *   flow          all the cases, and then an exec of `flow hot`
 *   flow solo     those that need no signal or second thread
 *   flow hot      a hot function, with known branches and lines
 *   flow deep N   N calls, one inside another
 *   flow crash N  N calls of leaf(), and then a fault that it catches
 *   flow die      a fault that it does not
 *   flow stray N  a call through a null pointer, from N calls deep
 */
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <etmctl-mark.h>

#define HOPS	 20
#define TICKS	 5
#define ODD_NAME "a\"b\\c;d,e\n\033[2J\xff\xc3\xa9"

/* What follows a call keeps it from being a tail call. */
#define KEEP_FRAME() ({ asm volatile("" ::: "memory"); })
#define EMPTY(name)           \
	void name(void)       \
	{                     \
		KEEP_FRAME(); \
	}

static sigjmp_buf landing;
static _Atomic int ticks;
int *nowhere;

EMPTY(leaf)
EMPTY(after_tail_calls)
EMPTY(after_library)
EMPTY(landed)
EMPTY(after_longjmp)
EMPTY(in_handler)
EMPTY(after_signal)
EMPTY(after_escape)
EMPTY(after_ticks)
EMPTY(hopped)
EMPTY(in_child)
EMPTY(seldom)
EMPTY(often)
EMPTY(never)

void tail_c(void)
{
	leaf();
	KEEP_FRAME();
}

void tail_b(void)
{
	tail_c();
}

void tail_a(void)
{
	tail_b();
}

int compare(const void *left, const void *right)
{
	return *(const int *)left - *(const int *)right;
}

void use_library(void)
{
	int pair[] = { 2, 1 };

	for (int i = 0; i < 3; i++)
		qsort(pair, 2, sizeof(*pair), compare);
	after_library();
	KEEP_FRAME();
}

/* The jump lands in neither the innermost call of this nor the outermost. */
void dive(int depth)
{
	if (depth == 2 && sigsetjmp(landing, 0))
		landed();
	else if (depth < 5)
		dive(depth + 1);
	else if (!nowhere)
		siglongjmp(landing, 1);
	KEEP_FRAME();
}

void handler(int number)
{
	in_handler();
	if (number != SIGUSR1)
		siglongjmp(landing, 1);
}

void take_signals(void)
{
	signal(SIGUSR1, handler);
	signal(SIGUSR2, handler);
	raise(SIGUSR1);
	after_signal();
	if (!sigsetjmp(landing, 1))
		raise(SIGUSR2);
	after_escape();
	KEEP_FRAME();
}

void tick(int number)
{
	/* The last one asks for no more, so their number is exact. */
	if (++ticks < TICKS) /* NOLINTNEXTLINE(bugprone-signal-handler): it is one system call. */
		setitimer(ITIMER_REAL, &(struct itimerval){ .it_value.tv_usec = 2000 }, NULL);
}

void waiting(void)
{
	for (int i = 0; i < 20; i++)
		KEEP_FRAME();
}

void be_interrupted(void)
{
	signal(SIGALRM, tick);
	setitimer(ITIMER_REAL, &(struct itimerval){ .it_value.tv_usec = 2000 }, NULL);
	while (ticks < TICKS)
		waiting();
	after_ticks();
	KEEP_FRAME();
}

void hop(int cpu)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(cpu, &cpus);
	sched_setaffinity(0, sizeof(cpus), &cpus);
	hopped();
	KEEP_FRAME();
}

void *hopper(void *name)
{
	prctl(PR_SET_NAME, name);
	for (int i = 0; i < HOPS; i++)
		hop(i % 2);
	return NULL;
}

void migrate(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, hopper, ODD_NAME);
	hopper("flow");
	pthread_join(thread, NULL);
}

void have_child(void)
{
	if (!fork()) {
		in_child();
		_exit(0);
	}
	wait(NULL);
	KEEP_FRAME();
}

void cases(int is_solo)
{
	tail_a();
	after_tail_calls();
	use_library();
	dive(0);
	after_longjmp();
	if (is_solo)
		exit(0);
	etmctl_mark("halfway", 7, -9);
	take_signals();
	be_interrupted();
	migrate();
	etmctl_mark(ODD_NAME, 1LL << 60, 0);
	have_child();
	KEEP_FRAME();
}

void hot(int count)
{
	for (int i = 0; i < count; i++) {
		if (i % 10 == 0)
			seldom(); /* 100 times */
		else
			often(); /* 900 times */
		if (nowhere)
			never(); /* 0 times */
	}
}

void deep(long count)
{
	if (count > 1)
		deep(count - 1);
	KEEP_FRAME();
}

void fault(void)
{
	*nowhere = 1; /* the fault */
}

void doomed(long count)
{
	while (count--)
		leaf();
	fault(); /* its caller */
	KEEP_FRAME();
}

void stray(long count)
{
	if (count)
		stray(count - 1);
	else
		((void (*)(void))nowhere)(); /* the stray call */
	KEEP_FRAME();
}

int main(int argc, char **argv)
{
	const char *name = argc > 1 ? argv[1] : "";
	long count = argc > 2 ? strtol(argv[2], NULL, 10) : 0;

	if (!strcmp(name, "hot")) {
		hot(1000);
	} else if (!strcmp(name, "deep")) {
		deep(count);
	} else if (!strcmp(name, "stray")) {
		stray(count);
	} else if (!strcmp(name, "die")) {
		doomed(3);
	} else if (!strcmp(name, "crash")) {
		signal(SIGSEGV, handler);
		if (!sigsetjmp(landing, 1))
			doomed(count);
		hot(1000);
	} else {
		cases(!strcmp(name, "solo"));
		execl(argv[0], argv[0], "hot", NULL);
	}
	return 0;
}
