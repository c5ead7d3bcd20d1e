/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps etmctl on one CPU for a moment. */
#ifndef DEVICE_AFFINITY_H
#define DEVICE_AFFINITY_H

#include <sched.h>

/* Sets @usual to where it could run before. Returns -1, with errno set, if it cannot run there. */
static inline int move_to_cpu(unsigned int cpu, cpu_set_t *usual)
{
	cpu_set_t one;

	CPU_ZERO(&one);
	CPU_SET(cpu, &one);
	return sched_getaffinity(0, sizeof(*usual), usual) ?:
							     sched_setaffinity(0, sizeof(one), &one);
}

static inline int move_back(const cpu_set_t *usual)
{
	return sched_setaffinity(0, sizeof(*usual), usual);
}

#endif
