// SPDX-License-Identifier: GPL-2.0
/* `etmctl start`: its arguments. */
#include "cmd.h"
#include "session/commands.h"

static int run(struct arguments *arguments)
{
	struct sink_choice choice;

	return parse_sink_choice(arguments, &choice) ?:
						       start_run(arguments->flag[FLAG_CPUS], &choice);
}

const struct command start_command = {
	.name = "start",
	.usage = "[-C CPUS] [--sink NAME]",
	.summary = "Start tracing with the configuration in place",
	.examples = "  etmctl start\n"
		    "  etmctl start -C 1 --sink tmc_etf0\n",
	.flags = BIT(FLAG_CPUS) | BIT(FLAG_SINK) | BIT(FLAG_BUFFER_SIZE),
	.run = run,
};
