// SPDX-License-Identifier: GPL-2.0
/* `etmctl restore`: its arguments. */
#include "cmd.h"
#include "session/commands.h"
#include "session/sink.h"

static int run(struct arguments *arguments)
{
	struct board board;
	struct state state;

	if (state_read(arguments->operands[0], &state) || board_open_to_change(&board))
		return FAILED;
	board_link(&board, sink_types);
	return state_restore(&board, &state);
}

const struct command restore_command = {
	.name = "restore",
	.usage = "FILE",
	.summary = "Put back a saved state, after a reload, a sleep or a reboot",
	.examples = "  etmctl restore /etc/etmctl/boot.state\n",
	.operands = ONE_OPERAND,
	.run = run,
};
