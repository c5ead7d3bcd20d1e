// SPDX-License-Identifier: GPL-2.0
/*
 * A table with a bug in it: one key is missing, and its reader does not check.
 *
 *   crash          dies of that
 *   crash catch    catches the signal, and runs on for much longer than a small ring lasts
 *   crash spin     prints a line, and then keeps a CPU busy for ever
 */
#include <setjmp.h>
#include <signal.h>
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

static int weigh(int n)
{
	return n < 2 ? 1 : weigh(n - 1) + weigh(n - 2);
}

static void fill_table(void)
{
	for (int key = 0; key < KEYS; key++)
		if (key != MISSING_KEY)
			table[key] = (struct entry){ key, weigh(key / 2) };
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

int main(int argc, char **argv)
{
	if (argc > 1 && !strcmp(argv[1], "spin") && write(STDOUT_FILENO, "\n", 1))
		while (weigh(argc + KEYS))
			asm volatile("" ::: "memory");
	if (argc > 1)
		signal(SIGSEGV, recover);
	if (sigsetjmp(recovery, 1))
		return !weigh(22);

	fill_table();
	etmctl_mark("table filled", KEYS, 0);
	return !serve();
}
