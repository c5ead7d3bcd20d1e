// SPDX-License-Identifier: GPL-2.0
/*
 * Calls before(), does one thing, and calls after() if it is still alive:
 *
 *   segv     a store to address 8
 *   caught   the same, with a handler
 *   bus      a store beyond the end of a mapped file
 *   benign   demand paging, a bad pointer in a system call, and SIGSEGV by kill()
 */
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static sigjmp_buf recovery;
static int calls;

static void before(void)
{
	calls++;
}

static void after(void)
{
	calls++;
}

static __attribute__((noipa)) void store(char *address)
{
	*address = 1;
}

static void recover(int number)
{
	siglongjmp(recovery, 1);
}

static char *map(int flags, int fd)
{
	return mmap(NULL, 1, PROT_READ | PROT_WRITE, flags, fd, 0);
}

static void act(const char *how)
{
	char *nowhere = (char *)8;

	if (!strcmp(how, "bus")) {
		store(map(MAP_SHARED, memfd_create("empty", 0)));
	} else if (!strcmp(how, "benign")) {
		store(map(MAP_PRIVATE | MAP_ANONYMOUS, -1));
		munmap(nowhere, access(nowhere, F_OK));
		kill(getpid(), SIGSEGV);
	} else {
		store(nowhere);
	}
}

int main(int argc, char **argv)
{
	if (argc != 2)
		return 2;
	if (strcmp(argv[1], "segv") != 0)
		signal(SIGSEGV, recover);
	before();
	if (!sigsetjmp(recovery, 1))
		act(argv[1]);
	after();
	return calls != 2;
}
