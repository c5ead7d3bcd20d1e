// SPDX-License-Identifier: GPL-2.0
/* Talks to the model through its control page, a character at a time. */
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include "ask.h"

#define CONTROL_PAGE 0x0b0ff000

/* Atomics only to make each access exactly one load or store. */
static void send(uint32_t *port, const char *text)
{
	for (; *text; text++)
		__atomic_store_n(port, *text, __ATOMIC_RELAXED);
}

const char *vboard_ask(const char *command)
{
	int fd = open("/dev/mem", O_RDWR | O_SYNC | O_CLOEXEC);
	static char reply[8192];
	uint32_t *port;

	if (fd < 0 || flock(fd, LOCK_EX))
		err(1, "/dev/mem");
	port = mmap(NULL, sizeof(*port), PROT_READ | PROT_WRITE, MAP_SHARED, fd, CONTROL_PAGE);
	if (port == MAP_FAILED)
		err(1, "cannot map the model's control page");

	send(port, command);
	send(port, "\n");
	for (size_t i = 0; i < sizeof(reply) - 1; i++) {
		reply[i] = (char)__atomic_load_n(port, __ATOMIC_RELAXED);
		if (!reply[i])
			break;
	}
	munmap(port, sizeof(*port));
	close(fd);
	return reply;
}
