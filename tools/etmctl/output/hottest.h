/* SPDX-License-Identifier: GPL-2.0 */
/* The summary's tables. Each has the --top functions by one measure, or is left out if empty. */
#ifndef OUTPUT_HOTTEST_H
#define OUTPUT_HOTTEST_H

#include "output.h"

void write_most_instructions(struct output *output);
void write_most_cycles(struct output *output);
/* Shares are of @whole. */
void write_most_time(struct output *output, u64 whole);

#endif
