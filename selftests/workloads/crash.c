// SPDX-License-Identifier: GPL-2.0
/*
 * A table with a bug in it: one key is missing, and its reader does not check.
 *
 *   crash         dies of that
 *   crash catch   catches the signal, and runs on for much longer than a small ring lasts
 *   crash busy    runs on CPU 0, with a thread that keeps CPU 1 busy; it goes with `catch`
 */
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

#include <etmctl-mark.h>

#define KEYS	    12
#define MISSING_KEY 9

struct entry {
	int key;
	int value;
};

static struct entry table[KEYS];
static sigjmp_buf recovery;
static atomic_long rounds;

static int weigh(int n)
{
	return n < 2 ? 1 : weigh(n - 1) + weigh(n - 2);
}

static void fill_table(void)
{
	for (int key = 0; key < KEYS; key++)
		if (key != MISSING_KEY)
			table[key] = (struct entry){ .key = key, .value = weigh(key / 2) };
}

static const struct entry *find_entry(int key)
{
	for (int i = 0; i < KEYS; i++)
		if (table[i].key == key)
			return &table[i];
	return NULL;
}

static int read_value(const struct entry *entry)
{
	return entry->value; /* NOLINT(clang-analyzer-core.NullDereference): the bug */
}

static int answer_query(int key)
{
	return read_value(find_entry(key));
}

static int serve(void)
{
	int total = 0;

	for (int key = 0; key < KEYS; key++)
		total += answer_query(key);
	return total;
}

static void recover(int number)
{
	siglongjmp(recovery, 1); /* NOLINT(bugprone-signal-handler) */
}

static void keep_to(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	sched_setaffinity(0, sizeof(set), &set);
}

static void *keep_busy(void *unused)
{
	keep_to(1);
	for (;;)
		rounds += weigh(KEYS + (int)(rounds & 1));
	return NULL;
}

static void start_neighbour(void)
{
	pthread_t thread;

	keep_to(0);
	pthread_create(&thread, NULL, keep_busy, NULL);
	while (!rounds)
		usleep(1000);
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		if (!strcmp(argv[i], "busy"))
			start_neighbour();
		else
			signal(SIGSEGV, recover);
	}
	if (sigsetjmp(recovery, 1))
		return !weigh(22);

	fill_table();
	etmctl_mark("table filled", KEYS, 0);
	return !serve();
}
