// SPDX-License-Identifier: GPL-2.0
#include "cmd.h"
#include "record/record.h"

static int run(struct arguments *arguments)
{
	struct record_job job = {
		.argv = arguments->operands,
		.dir = arguments->flag[FLAG_OUTPUT],
		.cpus = arguments->flag[FLAG_CPUS],
		.request = arguments->request,
		.replaces = arguments->flag[FLAG_PRESET] ||
			    request_has_filters(&arguments->request),
	};

	if (!job.dir)
		return bad_usage("say where the capture goes, with -o DIR");
	return parse_sink_choice(arguments, &job.sink) ?: record(&job);
}

const struct command record_command = {
	.name = "record",
	.usage = "[-C CPUS] [OPTION...] -o DIR -- COMMAND...",
	.summary = "Run a command, and save its trace as a capture",
	.examples =
		"  etmctl record --user -o run1 -- ./server --check\n"
		"  etmctl record --user --function parse --nth 100 -o run2 -- ./server\n"
		"  etmctl record --kernel --function ksys_write --once -o run3 -- echo hello\n"
		"\n"
		"Features, --user and --kernel add to the configuration in place. A preset, or any\n"
		"other filter or trigger, replaces it. Either way it is put back afterwards.\n",
	.flags = BIT(FLAG_CPUS) | BIT(FLAG_OUTPUT) | BIT(FLAG_PRESET) | BIT(FLAG_SINK) |
		 BIT(FLAG_BUFFER_SIZE),
	.takes_trace_options = true,
	.operands = COMMAND_OPERANDS,
	.run = run,
};
