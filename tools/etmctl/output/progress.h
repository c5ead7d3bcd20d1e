/* SPDX-License-Identifier: GPL-2.0 */
/* A line on standard error, once a decode has taken a while. */
#ifndef OUTPUT_PROGRESS_H
#define OUTPUT_PROGRESS_H

#include "decode/decode.h"

/* As decode(), with that line if @shows. */
int decode_with_progress(struct decode_job *job, struct consumer *consumer, bool shows);

#endif
