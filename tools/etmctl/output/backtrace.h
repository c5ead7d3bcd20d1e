/* SPDX-License-Identifier: GPL-2.0 */
/* Printing a call stack. */
#ifndef OUTPUT_BACKTRACE_H
#define OUTPUT_BACKTRACE_H

#include "analysis/backtrace.h"
#include "writer.h"

/* A line for each frame. If the stack is cut short, the notes get the reason. */
void write_backtrace(const struct backtrace *backtrace);

#endif
