// SPDX-License-Identifier: GPL-2.0
/* `etmctl replay`: its arguments. */
#include "cmd.h"
#include "replay/server.h"

static int start_gdb(const struct arguments *arguments)
{
	static const enum flag passed_on[] = { FLAG_PID, FLAG_SYMFS };
	struct strings own = {};

	for (size_t i = 0; i < ARRAY_SIZE(passed_on); i++)
		if (arguments->flag[passed_on[i]])
			list_append(&own, format("--%s=%s", flag_name(passed_on[i]),
						 arguments->flag[passed_on[i]]));
	list_for_each(file, &arguments->code_files)
		list_append(&own, format("--image=%s", *file));
	list_append(&own, "--");
	list_append(&own, arguments->operands[0]);
	return gdb_start(&own, arguments->operands + 1);
}

static int run(struct arguments *arguments)
{
	struct capture *capture = alloc(sizeof(*capture));
	char *const *operands = arguments->operands;
	struct selection selection = {};
	int ret;

	if (arguments->flag[FLAG_SCRIPT]) {
		fputs(gdb_script(), stdout);
		return 0;
	}
	if (operands[1] && !arguments->flag[FLAG_GDB])
		return bad_usage("unexpected '%s'; replay takes one capture", operands[1]);
	if (same(operands[0], "-"))
		return bad_usage("standard input is for gdb; save the perf.data to a file");
	if (!arguments->flag[FLAG_GDB] && isatty(STDIN_FILENO))
		return bad_usage("this is for gdb to talk to; add --gdb to start one");
	ret = parse_selection(arguments->flag, &selection) ?:
		      load_capture(arguments, operands[0], capture);
	if (ret)
		return ret;
	return arguments->flag[FLAG_GDB] ? start_gdb(arguments) : replay_serve(capture, &selection);
}

const struct command replay_command = {
	.name = "replay",
	.usage = "[--gdb] [--pid PID] CAPTURE",
	.summary = "Step through a capture in gdb, backwards too",
	.examples = "  etmctl replay --gdb crash1\n"
		    "  etmctl replay --gdb crash1 -- -batch -ex bt\n"
		    "  etmctl replay --script > replay.gdb\n"
		    "  gdb -x replay.gdb -ex 'target remote | etmctl replay crash1'\n",
	.flags = BIT(FLAG_GDB) | BIT(FLAG_SCRIPT) | BIT(FLAG_PID) | BIT(FLAG_CODE_FILE) |
		 BIT(FLAG_SYMFS),
	.operands = SOME_OPERANDS,
	.lone_flags = BIT(FLAG_SCRIPT),
	.run = run,
};
