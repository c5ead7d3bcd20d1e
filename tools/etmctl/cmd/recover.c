// SPDX-License-Identifier: GPL-2.0
/* `etmctl recover`: its arguments. */
#include "cmd.h"
#include "session/commands.h"

static int run(struct arguments *arguments)
{
	const char *dir = arguments->flag[FLAG_OUTPUT];

	if (!dir == !arguments->flag[FLAG_PREPARE])
		return bad_usage("give either -o DIR, after a panic, or --prepare, before one");
	return dir ? recover(dir) : panic_prepare_again();
}

const struct command recover_command = {
	.name = "recover",
	.usage = "-o DIR | --prepare",
	.summary = "After a panic and a reboot, save what 'start --stop-on panic' traced",
	.examples = "  etmctl recover -o panic1\n"
		    "  etmctl recover --prepare\n",
	.flags = BIT(FLAG_OUTPUT) | BIT(FLAG_PREPARE),
	.run = run,
};
