/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SELFTESTS_FLIGHT_H
#define SELFTESTS_FLIGHT_H

#include "shell.h"

/*
 * Records ./crash on CPU 0 while CPU 1 is busy and traced, and returns whether
 * the trace has its fault. With @catches, it catches the signal and runs on.
 */
bool fault_is_kept(bool catches);

#endif
