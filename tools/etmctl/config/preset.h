/* SPDX-License-Identifier: GPL-2.0 */
/* Presets: named lists of options. */
#ifndef CONFIG_PRESET_H
#define CONFIG_PRESET_H

#include "request.h"

struct preset {
	const char *name;
	const char *description;
	/* The file, or "built-in". */
	const char *origin;
	struct request request;
};

/* @name is a path if it has a slash; else the user's, the system's or a built-in preset. */
int preset_load(const char *name, struct preset *preset);
/* Sorted, each once. */
struct strings preset_names(void);

#endif
