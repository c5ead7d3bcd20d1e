// SPDX-License-Identifier: GPL-2.0
/*
 * Generates a loop and runs it, and then puts a longer one in its place and runs that.
 *
 *   compiler protect    in memory that is never both writable and executable, named by a map
 *   compiler writable   in memory that is both
 *   compiler dump       the same, with a jitdump file
 */
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define SIZE  4096
#define TURNS 1000
/* Long enough for a recorder to have looked. */
#define PAUSE_US 500000

#define NOP	     0xd503201f
#define SUBS_X0_1    0xf1000400
#define RET	     0xd65f03c0
#define B_NE_BACK(n) (0x54000001 | (-(n)&0x7ffff) << 5)

static FILE *dump, *map;

static uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

static void open_dump(void)
{
	struct {
		uint32_t magic, version, size, machine, unused, pid;
		uint64_t time, flags;
	} header = { 0x4a695444, 1, sizeof(header), 183, 0, getpid(), now(), 0 };
	char path[64];

	snprintf(path, sizeof(path), "/tmp/jit-%d.dump", getpid());
	dump = fopen(path, "w+");
	fwrite(&header, sizeof(header), 1, dump);
	fflush(dump);
	(void)mmap(NULL, SIZE, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno(dump), 0);
}

static void add_to_dump(const char *name, const uint32_t *code, size_t size)
{
	static uint64_t index;
	struct {
		uint32_t kind, size;
		uint64_t time;
		uint32_t pid, tid;
		uint64_t mapped_at, address, code_size, index;
	} load = {
		.size = sizeof(load) + strlen(name) + 1 + size,
		.time = now(),
		.pid = getpid(),
		.tid = gettid(),
		.mapped_at = (uintptr_t)code,
		.address = (uintptr_t)code,
		.code_size = size,
		.index = index++,
	};

	fwrite(&load, sizeof(load), 1, dump);
	fwrite(name, strlen(name) + 1, 1, dump);
	fwrite(code, size, 1, dump);
	fflush(dump);
}

/* It runs TURNS * (@nops + 2) + 1 instructions. */
static void generate_and_run(const char *name, uint32_t *code, int nops)
{
	size_t size = (nops + 3) * sizeof(*code);

	if (map)
		mprotect(code, SIZE, PROT_READ | PROT_WRITE);
	for (int i = 0; i < nops; i++)
		code[i] = NOP;
	code[nops] = SUBS_X0_1;
	code[nops + 1] = B_NE_BACK(nops + 1);
	code[nops + 2] = RET;
	__builtin___clear_cache((char *)code, (char *)code + size);
	if (map) {
		mprotect(code, SIZE, PROT_READ | PROT_EXEC);
		fprintf(map, "%lx %zx %s\n", (uintptr_t)code, size, name);
	}
	if (dump)
		add_to_dump(name, code, size);
	((void (*)(long))code)(TURNS);
	usleep(PAUSE_US);
}

int main(int argc, char **argv)
{
	int protects = argc > 1 && !strcmp(argv[1], "protect");
	uint32_t *code = mmap(NULL, SIZE, PROT_READ | PROT_WRITE | (protects ? 0 : PROT_EXEC),
			      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char path[64];

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	if (protects)
		map = fopen(path, "w");
	else if (argc > 1 && !strcmp(argv[1], "dump"))
		open_dump();
	generate_and_run("short loop", code, 1);
	generate_and_run("long loop", code, 8);
	return 0;
}
