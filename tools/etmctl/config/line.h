/* SPDX-License-Identifier: GPL-2.0 */
/* An option as a line of a file: a preset's, or a saved state's. */
#ifndef CONFIG_LINE_H
#define CONFIG_LINE_H

#include "request.h"

struct option_line {
	/* As in the table of options, however it was written. It may be none of them. */
	const char *name;
	/* NULL if there is none. */
	const char *value;
};

/* Takes "NAME", "NAME VALUE", "NAME = VALUE" or "NAME: VALUE", with or without dashes before. */
struct option_line option_line_split(const char *text);
int request_add_line(struct request *request, struct option_line line);

#endif
