/* SPDX-License-Identifier: GPL-2.0 */
/* Part of kernel.h in 6.1. */
#include <linux/kernel.h>
