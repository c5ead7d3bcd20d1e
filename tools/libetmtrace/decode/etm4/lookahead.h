/* SPDX-License-Identifier: GPL-2.0 */
/* A second reader of a source's packets, which runs ahead of the decoder to find timestamps. */
#ifndef DECODE_ETM4_LOOKAHEAD_H
#define DECODE_ETM4_LOOKAHEAD_H

#include "capture/capture.h"

struct lookahead;

struct lookahead *lookahead_create(const struct trace_source *source);
/*
 * For the next gap that has @timestamp before it: whether a sync point lies in it too, as
 * it does if the unit was switched off and on.
 */
bool lookahead_finds_sync_beside(struct lookahead *lookahead, u64 timestamp);
/* The first timestamp at or after @offset, which must never fall. False if there is none. */
bool lookahead_next_timestamp(struct lookahead *lookahead, u64 offset, u64 *timestamp);

#endif
