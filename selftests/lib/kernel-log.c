// SPDX-License-Identifier: GPL-2.0
/* Decides whether the kernel has reported a fault. */
#include <sys/klog.h>

#include "board.h"

#define SYSLOG_READ_CLEAR 4

const char *kernel_reports(enum reports which)
{
	static char log[1 << 20];
	int size = klogctl(SYSLOG_READ_CLEAR, log, sizeof(log) - 1);

	log[size > 0 ? size : 0] = '\0';
	if (strstr(log, "WARNING:") || strstr(log, "BUG:"))
		return escape(log, "");
	if (which == BUT_FAILED_ALLOCATIONS && strstr(log, "warn_alloc"))
		return "";
	return strstr(log, "Call trace:") ? escape(log, "") : "";
}
