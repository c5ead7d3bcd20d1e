// SPDX-License-Identifier: GPL-2.0
/* `etmctl start`: its arguments. */
#include "cmd.h"
#include "session/commands.h"

static int run(struct arguments *arguments)
{
	struct sink_choice choice;

	if (parse_sink_choice(arguments, &choice))
		return BAD_USAGE;
	list_for_each(what, &arguments->stop_on)
		if (!same(*what, "panic"))
			return bad_usage(
				"start can stop only on panic; for '%s', use 'etmctl record'",
				*what);
	choice.outlasts_reset = arguments->stop_on.count;
	if (choice.outlasts_reset && choice.buffer_size)
		return bad_usage(
			"a sink that outlasts a panic has a fixed size; leave out --buffer-size");
	return start_run(arguments->flag[FLAG_CPUS], &choice);
}

const struct command start_command = {
	.name = "start",
	.usage = "[-C CPUS] [--sink NAME] [--stop-on panic]",
	.summary = "Start tracing with the configuration in place",
	.examples = "  etmctl start\n"
		    "  etmctl start -C 1 --sink tmc_etf0\n"
		    "  etmctl start --stop-on panic\n",
	.flags = BIT(FLAG_CPUS) | BIT(FLAG_SINK) | BIT(FLAG_BUFFER_SIZE) | BIT(FLAG_STOP_ON),
	.run = run,
};
