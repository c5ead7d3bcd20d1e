// SPDX-License-Identifier: GPL-2.0
/* The two plugins have different branches at the same offsets, so the wrong one misdecodes. */
#include "plugin.h"

static int leaf_b(int n)
{
	return n > 1 ? leaf_b(n - 1) * 3 : n;
}

int enter(int n)
{
	return leaf_b(n) + 1;
}
