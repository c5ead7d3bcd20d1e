/* SPDX-License-Identifier: GPL-2.0 */
/* The report of `etmctl diff`. */
#ifndef OUTPUT_DIFF_H
#define OUTPUT_DIFF_H

#include "output.h"

/* Each has its capture, selection and call. @titles say what they are, and @top limits the lists. */
int output_diff(struct output *const outputs[2], const char *const titles[2], size_t top);

#endif
