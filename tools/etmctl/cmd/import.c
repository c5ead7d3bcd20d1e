// SPDX-License-Identifier: GPL-2.0
/* `etmctl import`: its arguments, and what it reports. */
#include <signal.h>

#include "analysis/export.h"
#include "capture/folder.h"
#include "cmd.h"

static int expand(const struct arguments *arguments, const char *path, const char *dir)
{
	if (arguments->code_files.count || arguments->flag[FLAG_SYMFS])
		return bad_usage(
			"--image and --symfs are for a perf.data; give them to decode instead");
	if (capture_expand(path, dir))
		return FAILED;
	note("saved %s, which other tools can read too", dir);
	return 0;
}

static int run(struct arguments *arguments)
{
	const char *path = arguments->operands[0], *dir = arguments->flag[FLAG_OUTPUT];
	struct capture *capture = alloc(sizeof(*capture));
	struct strings losses;

	if (!dir)
		return bad_usage("name the capture's folder with -o");
	/* Past a limit on file size, fail as on a full disk. */
	signal(SIGXFSZ, SIG_IGN);
	if (!access(format("%s/" SNAPSHOT_FILE, path), F_OK))
		return expand(arguments, path, dir);
	if (!is_perf_data(path))
		return access(path, R_OK) ?
			       fail("cannot read %s: %m", path) :
			       fail("%s is not a perf.data; give a file that perf record wrote, or a capture's folder",
				    path);
	if (capture_read(path, capture) ||
	    capture_supply(capture, &arguments->code_files, arguments->flag[FLAG_SYMFS], NULL) ||
	    capture_export(capture, dir, &losses))
		return FAILED;
	list_for_each(loss, &losses)
		note("%s", *loss);
	note("saved %s; 'etmctl decode %s' reads it on any machine", dir, dir);
	return 0;
}

const struct command import_command = {
	.name = "import",
	.usage = "PERF.DATA|CAPTURE -o DIR",
	.summary = "Make a capture of a perf.data, or expand a compressed one",
	.examples = "  etmctl import perf.data -o run1\n"
		    "  etmctl import perf.data --symfs board-root --image vmlinux -o run1\n"
		    "  etmctl import run4 -o run4-expanded\n",
	.flags = BIT(FLAG_OUTPUT) | BIT(FLAG_CODE_FILE) | BIT(FLAG_SYMFS),
	.operands = ONE_OPERAND,
	.run = run,
};
