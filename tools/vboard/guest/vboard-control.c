// SPDX-License-Identifier: GPL-2.0
/* vboard-stat, -regs, -violations and -set: passes its name and arguments to the model. */
#include <stdio.h>
#include <string.h>

#include "ask.h"

int main(int argc, char **argv)
{
	const char *dash = strrchr(argv[0], '-'), *reply;
	char command[1024];
	size_t used = snprintf(command, sizeof(command), "%s", dash ? dash + 1 : argv[0]);

	for (int i = 1; i < argc && used < sizeof(command); i++)
		used += snprintf(command + used, sizeof(command) - used, " %s", argv[i]);
	reply = vboard_ask(command);
	if (!strncmp(reply, VBOARD_ERROR, strlen(VBOARD_ERROR))) {
		fprintf(stderr, "%s: %s", argv[0], reply + strlen(VBOARD_ERROR));
		return 2;
	}
	fputs(reply, stdout);
	return 0;
}
