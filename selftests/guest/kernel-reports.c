// SPDX-License-Identifier: GPL-2.0
/* Prints the kernel's log, and fails, if that has a report of a fault. */
#include "lib/board.h"

int main(void)
{
	const char *log = kernel_reports(BUT_FAILED_ALLOCATIONS);

	fputs(unescape(log), stderr);
	return *log ? EXIT_FAILURE : EXIT_SUCCESS;
}
