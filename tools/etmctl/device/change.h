/* SPDX-License-Identifier: GPL-2.0 */
/* Changes to the board that can be taken back, newest first. */
#ifndef DEVICE_CHANGE_H
#define DEVICE_CHANGE_H

#include <signal.h>

#include "unit.h"

/* Either a file's old value, or a unit's old image. */
struct undo {
	const char *dir;
	const char *file;
	const char *value;
	const struct unit *unit;
	const struct etmx_image *image;
	/* If not NULL, what replaced @image, and is to outlast a reset. */
	const struct etmx_image *fresh;
};

struct change {
	struct undo *at;
	size_t count;
};

sigset_t ending_signals(void);
/* From here on, the signals that end a program wait until the board is in order again. */
void change_begin(struct change *change);
int change_file(struct change *change, const char *dir, const char *file, const char *value);
/* For a @file whose effect is undone by writing the same @value to its @opposite. */
int change_by_pair(struct change *change, const char *dir, const char *file, const char *opposite,
		   const char *value);
/* With @afresh, the unit's other files are reset too, but only once nothing can need undoing. */
int change_image(struct change *change, const struct unit *unit, const struct etmx_image *image,
		 bool afresh);
int change_tracing(struct change *change, const struct unit *unit, bool on);
/* Takes back all but the first @keep changes. It leaves the last error's message alone. */
void change_undo(struct change *change, size_t keep);
/* Keeps the change and returns 0, unless @ret is a failure or a signal has come. */
int change_finish(struct change *change, int ret);

#endif
