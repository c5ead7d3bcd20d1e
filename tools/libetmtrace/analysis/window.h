/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the calls that a capture was recorded for, where the hardware could not pick them out. */
#ifndef ANALYSIS_WINDOW_H
#define ANALYSIS_WINDOW_H

#include "decode/decode.h"

/* If the capture has a call window, this decodes all of it once, and sets @job's cuts. */
int window_find_cuts(struct decode_job *job);

#endif
