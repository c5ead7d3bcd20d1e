// SPDX-License-Identifier: GPL-2.0
/*
 * requests COUNT SLOW [BAD]: serves COUNT requests, of which number SLOW misses the cache. Request BAD
 * is given a null pointer. With THREAD in the environment, a second thread serves them.
 */
#include <pthread.h>
#include <stdlib.h>

#define TABLE_SIZE 64

static unsigned int table[TABLE_SIZE];
static int count, slow, bad;

unsigned int mix(unsigned int value, int rounds)
{
	while (rounds--)
		value = value * 2654435761U + 1;
	return value;
}

void rebuild_table(void)
{
	for (int i = 0; i < TABLE_SIZE; i++)
		table[i] = mix(i, 20000);
}

unsigned int *look_up(int request)
{
	if (request == slow) /* the miss */
		rebuild_table();
	if (request == bad)
		return NULL; /* the choice */
	return &table[request % TABLE_SIZE];
}

unsigned int read_entry(const unsigned int *entry)
{
	return *entry; /* the fault */
}

unsigned int handle(int request)
{
	unsigned int *entry = look_up(request); /* the look-up */
	unsigned int salt = mix(request, 50); /* the salt */

	return read_entry(entry) + salt; /* the read */
}

void *serve(void *unused)
{
	for (int request = 1; request <= count; request++)
		table[0] += handle(request);
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t thread;

	count = (int)strtol(argv[1], NULL, 10);
	slow = (int)strtol(argv[2], NULL, 10);
	bad = argc > 3 ? (int)strtol(argv[3], NULL, 10) : 0;
	if (getenv("THREAD"))
		return pthread_create(&thread, NULL, serve, NULL) || pthread_join(thread, NULL);
	serve(NULL);
	return 0;
}
