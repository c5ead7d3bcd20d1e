// SPDX-License-Identifier: GPL-2.0
/* `etmctl stop`: its arguments. */
#include "cmd.h"
#include "session/commands.h"

static int run(struct arguments *arguments)
{
	const char *dir = arguments->flag[FLAG_OUTPUT];

	if (!dir == !arguments->flag[FLAG_DISCARD])
		return bad_usage("say where the trace goes: either -o DIR or --discard");
	return stop_run(dir, &arguments->code_files, arguments->flag[FLAG_SAVE]);
}

const struct command stop_command = {
	.name = "stop",
	.usage = "-o DIR [--image FILE]... | --discard",
	.summary = "Stop tracing, and save the trace as a capture",
	.examples = "  etmctl stop -o run1 --image ./server\n"
		    "  etmctl stop --discard --save paused.state\n",
	.flags = BIT(FLAG_OUTPUT) | BIT(FLAG_CODE_FILE) | BIT(FLAG_DISCARD) | BIT(FLAG_SAVE),
	.run = run,
};
