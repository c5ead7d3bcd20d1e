/* SPDX-License-Identifier: GPL-2.0 */
/* Choosing the part of a capture to decode. */
#ifndef DECODE_SELECT_H
#define DECODE_SELECT_H

#include "decode.h"

#define ANY (~0ULL)

struct selection {
	/* All, if there are none. */
	struct numbers cpus;
	/* Each may be ANY. */
	u64 id;
	u64 pid;
	u64 tid;
};

/* Fills in the job's sources and threads. Fails if the capture lacks what is asked for. */
int select_trace(const struct selection *selection, struct decode_job *job);
/* After decoding. Each returns NULL if there was some. */
const char *why_no_trace(const struct decode_job *job);
const char *why_nothing_ran(const struct selection *selection, const struct decode_job *job);

#endif
