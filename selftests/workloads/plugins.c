// SPDX-License-Identifier: GPL-2.0
/*
 * plugins FILE...: loads, calls and unloads each in turn, with a mark before each, and
 * prints where its code was. In place of a file, "clock" reads the time through the vDSO,
 * and "generated" runs code in shared memory, which no file holds and record does not copy.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include <etmctl-mark.h>

#define CALLS_OF_B 5

static int call_plugin(const char *path)
{
	void *plugin = dlopen(path, RTLD_NOW);
	int (*enter)(int n) = plugin ? dlsym(plugin, "enter") : NULL;

	if (!enter)
		return fprintf(stderr, "%s\n", dlerror());
	enter(CALLS_OF_B);
	printf("%#lx\n", (unsigned long)enter & -(unsigned long)getpagesize());
	return dlclose(plugin);
}

#ifdef __arm__
static const unsigned int nop_and_return[] = { 0xe320f000, 0xe12fff1e };
#else
static const unsigned int nop_and_return[] = { 0xd503201f, 0xd65f03c0 };
#endif

static int call_generated(void)
{
	char *page = mmap(NULL, sizeof(nop_and_return), PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (page == MAP_FAILED)
		return 1;
	memcpy(page, nop_and_return, sizeof(nop_and_return));
	__builtin___clear_cache(page, page + sizeof(nop_and_return));
	((void (*)(void))page)();
	printf("%p\n", page);
	return 0;
}

int main(int argc, char **argv)
{
	struct timespec now;
	int failed = 0;

	for (int i = 1; i < argc && !failed; i++) {
		etmctl_mark("loading", i, -i);
		if (!strcmp(argv[i], "clock"))
			failed = clock_gettime(CLOCK_MONOTONIC, &now);
		else
			failed = strcmp(argv[i], "generated") ? call_plugin(argv[i]) :
								call_generated();
	}
	return !!failed;
}
