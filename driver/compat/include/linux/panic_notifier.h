/* SPDX-License-Identifier: GPL-2.0 */
/* Part of kernel.h in 5.10. */
#include <linux/kernel.h>
