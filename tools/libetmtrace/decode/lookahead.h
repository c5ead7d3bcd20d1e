/* SPDX-License-Identifier: GPL-2.0 */
/* A second reader of a source's packets, which runs ahead of the decoder to find timestamps. */
#ifndef DECODE_LOOKAHEAD_H
#define DECODE_LOOKAHEAD_H

#include "capture/capture.h"

struct lookahead {
	/* The first timestamp at or after @offset, which must never fall. False if there is none. */
	bool (*next_timestamp)(struct lookahead *self, u64 offset, u64 *timestamp);
	/* Where the last gap before that timestamp is; 0 if there is none. */
	u64 last_gap;
};

/* etm4/lookahead.c */
struct lookahead *etm4_lookahead_create(const struct trace_source *source);
/*
 * For the next gap that has @timestamp before it: whether a sync point lies in it too, as
 * it does if the unit was switched off and on.
 */
bool etm4_lookahead_finds_sync_beside(struct lookahead *self, u64 timestamp);

/* opencsd/lookahead.c: for a PTM or an ETMv3. NULL if libopencsd cannot read @source. */
struct lookahead *etm3_lookahead_create(const struct trace_source *source);

#endif
