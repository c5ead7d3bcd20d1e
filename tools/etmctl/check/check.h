/* SPDX-License-Identifier: GPL-2.0 */
/* `doctor --test`: traces a known path in every way that the board offers. */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "device/board.h"

enum verdict { PASSED, UNTESTED, BROKEN, MEASURED };

struct finding {
	enum verdict verdict;
	unsigned int cpu;
	/* NULL if it never got as far as one. */
	const char *sink;
	/* What was tried, as in "--range". */
	const char *name;
	/* If BROKEN, the part of the system that is at fault. */
	const char *layer;
	/* Unless PASSED, why; or what @value counts. */
	const char *text;
	u64 value;
};

struct findings {
	struct finding *at;
	size_t count;
};

/*
 * Opens @board, and adds @findings in order of CPU and sink. It leaves the board as it was, and fails
 * only if the test cannot be run, or is interrupted.
 */
int check_board(struct board *board, struct findings *findings);

#endif
