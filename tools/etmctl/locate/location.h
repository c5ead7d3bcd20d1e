/* SPDX-License-Identifier: GPL-2.0 */
/* Where a place that the user named turned out to be. */
#ifndef LOCATE_LOCATION_H
#define LOCATE_LOCATION_H

#include "util/util.h"

/* Both ends are inside. */
struct location {
	u64 low;
	u64 high;
	struct numbers returns;
	/* Why a function's calls do not end at those; or NULL. */
	const char *obstacle;
	/* It names a kernel address by number, so it holds for this boot only. */
	bool raw_kernel_address;
	/* The program that lacks a name, if the kernel's function was taken for that reason. */
	const char *not_in;
};

#endif
