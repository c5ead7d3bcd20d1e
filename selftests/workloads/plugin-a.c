// SPDX-License-Identifier: GPL-2.0
/* The two plugins have different branches at the same offsets, so the wrong one misdecodes. */
#include "plugin.h"

static int leaf_a(int n)
{
	return n + 1;
}

int enter(int n)
{
	for (int i = 0; i < 7; i++)
		n = leaf_a(n);
	return n;
}
