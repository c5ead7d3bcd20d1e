// SPDX-License-Identifier: GPL-2.0
/* `etmctl mark`: its arguments. */
#include <stdint.h>

#include "cmd.h"
#include "include/etmctl-mark.h"

static int parse_value(const char *text, s64 *value)
{
	bool negative = *text == '-';
	u64 size;

	if (parse_number(text + negative, 0, (u64)INT64_MAX + negative, &size))
		return bad_usage("'%s' is not a 64-bit integer; write one as in 42, -1 or 0x2a",
				 text);
	*value = (s64)(negative ? -size : size);
	return 0;
}

static int run(struct arguments *arguments)
{
	char *const *operands = arguments->operands;
	s64 values[2] = {};

	if (!*operands[0] || strlen(operands[0]) > ETMCTL_MARK_NAME_MAX)
		return bad_usage("a mark's name has 1 to %d bytes", ETMCTL_MARK_NAME_MAX);
	for (size_t i = 0; operands[i + 1]; i++) {
		if (i == ARRAY_SIZE(values))
			return bad_usage(
				"a mark has at most two integers; quote a name with spaces");
		if (parse_value(operands[i + 1], &values[i]))
			return BAD_USAGE;
	}

	errno = etmctl_mark(operands[0], values[0], values[1]);
	if (errno)
		return fail("cannot make the mark: %m; it needs leave to map a memfd as code");
	return 0;
}

const struct command mark_command = {
	.name = "mark",
	.usage = "NAME [A [B]]",
	.summary = "Put a named event on the timeline of a running record",
	.examples = "  etmctl mark warmed-up\n"
		    "  etmctl mark request 17 4096\n"
		    "\n"
		    "It has no effect if no 'etmctl record' is running. Programs can do the same\n"
		    "with <etmctl-mark.h>.\n",
	.operands = COMMAND_OPERANDS,
	.run = run,
};
