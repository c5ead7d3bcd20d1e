// SPDX-License-Identifier: GPL-2.0
/* vboard-stat, -regs, -violations and -set: passes its name and arguments to the model. */
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>

#define CONTROL_PAGE 0x0b0ff000
#define ERROR_PREFIX "error: "

/* Atomics only to make each access exactly one load or store. */
static void send(uint32_t *port, const char *text)
{
	for (; *text; text++)
		__atomic_store_n(port, *text, __ATOMIC_RELAXED);
}

int main(int argc, char **argv)
{
	const char *dash = strrchr(argv[0], '-');
	int fd = open("/dev/mem", O_RDWR | O_SYNC);
	static char reply[8192];
	uint32_t *port;

	if (fd < 0 || flock(fd, LOCK_EX))
		err(1, "/dev/mem");
	port = mmap(NULL, sizeof(*port), PROT_READ | PROT_WRITE, MAP_SHARED, fd, CONTROL_PAGE);
	if (port == MAP_FAILED)
		err(1, "cannot map the model's control page");

	send(port, dash ? dash + 1 : argv[0]);
	for (int i = 1; i < argc; i++) {
		send(port, " ");
		send(port, argv[i]);
	}
	send(port, "\n");

	for (size_t i = 0; i < sizeof(reply) - 1; i++) {
		reply[i] = (char)__atomic_load_n(port, __ATOMIC_RELAXED);
		if (!reply[i])
			break;
	}
	if (!strncmp(reply, ERROR_PREFIX, strlen(ERROR_PREFIX))) {
		fprintf(stderr, "%s: %s", argv[0], reply + strlen(ERROR_PREFIX));
		return 2;
	}
	fputs(reply, stdout);
	return 0;
}
