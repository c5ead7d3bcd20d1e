/* SPDX-License-Identifier: GPL-2.0 */
/* Each other file here is a libFuzzer target. They run in an empty folder. */
#ifndef SELFTESTS_FUZZ_H
#define SELFTESTS_FUZZ_H

#include "capture/capture.h"

/* What a target defines. Whatever it allocates is released afterwards. */
void fuzz(struct bytes input);

void save(const char *name, struct bytes bytes);
/* Does with a capture what decoding would, short of reading its trace. */
void use_capture(struct capture *capture);

#define must(condition)           \
	do {                      \
		if (!(condition)) \
			abort();  \
	} while (0)

#endif
