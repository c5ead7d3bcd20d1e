// SPDX-License-Identifier: GPL-2.0
/* Reads the driver's line about a freeze. */
#include "hit.h"

u64 hit_field(const char *line, const char *name)
{
	const char *found = strstr(line, format(" %s=", name));

	return found ? strtoull(strchr(found, '=') + 1, NULL, 0) : 0;
}

void hit_parse(const char *line, struct freeze *freeze)
{
	const char *cause = line + strlen("cause=");

	*freeze = (struct freeze){
		.watches = freeze->watches,
		.awaited = freeze->awaited,
		.cause = format("%.*s", (int)strcspn(cause, " "), cause),
		.cpu = hit_field(line, "cpu"),
		.pid = hit_field(line, "pid"),
		.tid = hit_field(line, "tid"),
		.pc = hit_field(line, "pc"),
		.address = hit_field(line, "address"),
		.signal = hit_field(line, "signal"),
		.time = hit_field(line, "time"),
	};
	freeze->has_address = same(freeze->cause, "signal") || same(freeze->cause, "oops");
}
