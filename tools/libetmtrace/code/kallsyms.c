// SPDX-License-Identifier: GPL-2.0
/* Reads the kernel's list of its symbols. */
#include "code.h"

/* A line is "ADDRESS TYPE NAME", and then "\t[MODULE]" if it is in one. */
void code_add_kallsyms_line(struct code *code, const char *line)
{
	const char *module;
	char *rest;
	u64 address = strtoull(line, &rest, 16);

	if (strlen(rest) < 4 || !strchr("tTwW", rest[1]) || rest[3] == '$' || rest[3] == '.')
		return;
	rest = copy(rest + 3);
	line = strsep(&rest, "\t\n");
	module = rest && *rest == '[' ? strsep(&rest, "]") + 1 : "kernel";
	list_append(&code->symbols,
		    (struct symbol){
			    .address = address, .size = 0, .name = line, .module = module });
}
