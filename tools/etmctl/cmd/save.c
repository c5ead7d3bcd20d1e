// SPDX-License-Identifier: GPL-2.0
/* `etmctl save`: its arguments. */
#include "cmd.h"
#include "device/state.h"
#include "session/sink.h"

static int run(struct arguments *arguments)
{
	struct board board;
	struct state state;

	if (board_open_to_change(&board))
		return FAILED;
	board_link(&board, sink_types);
	if (state_gather(&board, &state) || state_gather_live(&board, &state))
		return FAILED;
	return state_write(arguments->operands[0], &state, true);
}

const struct command save_command = {
	.name = "save",
	.usage = "FILE",
	.summary = "Save every CPU's configuration and progress, the sinks, and what is tracing",
	.examples = "  etmctl save /etc/etmctl/boot.state\n",
	.operands = ONE_OPERAND,
	.run = run,
};
