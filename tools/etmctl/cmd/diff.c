// SPDX-License-Identifier: GPL-2.0
/* `etmctl diff`: its arguments. */
#include "cmd.h"
#include "output/diff.h"

#define DEFAULT_TOP 10

/* One capture, or one --call, stands for both sides. */
static int prepare_side(const struct arguments *arguments, size_t side, struct output *output,
			const char **title)
{
	const char *path = arguments->operands[side] ?: arguments->operands[0];
	const struct strings *calls = &arguments->calls;
	const char *call = calls->count ? calls->at[min_t(size_t, side, calls->count - 1)] : NULL;

	*title = call ? format("%s in %s", call, path) : path;
	output->capture = alloc(sizeof(*output->capture));
	output->analysis.functions.view = view_from(arguments->flag);
	if (parse_selection(arguments->flag, &output->selection) ||
	    (call && parse_call(call, &output->call)))
		return BAD_USAGE;
	return load_capture(arguments, path, output->capture);
}

static int run(struct arguments *arguments)
{
	struct output *outputs[2] = { alloc(sizeof(struct output)), alloc(sizeof(struct output)) };
	char *const *operands = arguments->operands;
	const char *titles[2];
	u64 top = DEFAULT_TOP;
	int ret;

	if ((operands[1] && operands[2]) || arguments->calls.count > 2 ||
	    (!operands[1] && arguments->calls.count != 2))
		return bad_usage(
			"diff compares two things: give two captures, or one with two --call");
	if (arguments->flag[FLAG_TOP] && parse_number(arguments->flag[FLAG_TOP], 1, ~0U, &top))
		return fail_in(BAD_USAGE, "--top");
	ret = prepare_side(arguments, 0, outputs[0], &titles[0]);
	ret = ret ?: prepare_side(arguments, 1, outputs[1], &titles[1]);
	return ret ?: output_diff(outputs, titles, top);
}

const struct command diff_command = {
	.name = "diff",
	.usage = "[--call F:N [--call F:N]] CAPTURE [CAPTURE]",
	.summary = "Find where two runs, or two calls, first take different branches",
	.examples = "  etmctl diff --call parse:412 --call parse:413 run1\n"
		    "  etmctl diff --call main:1 good bad\n",
	.flags = BIT(FLAG_CALL) | BIT(FLAG_TOP) | BIT(FLAG_CODE_FILE) | BIT(FLAG_SYMFS) |
		 BIT(FLAG_NO_DEMANGLE),
	.operands = SOME_OPERANDS,
	.run = run,
};
