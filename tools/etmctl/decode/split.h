/* SPDX-License-Identifier: GPL-2.0 */
/* Our decoder on several threads. */
#ifndef DECODE_SPLIT_H
#define DECODE_SPLIT_H

#include "native.h"

/* draft.c: one piece, decoded ahead of its turn from the first sync point in it. */
struct draft;

struct draft *draft_create(size_t piece_size);
/* Makes it a blank draft of the next piece. Returns false if there is none. */
bool draft_read(struct draft *draft, struct stream *stream, size_t piece_size);
/* For any thread. @fresh is a decoder that has seen nothing. */
void draft_write(struct draft *draft, const struct native *fresh, struct blocks *blocks);
/* Takes @native through the piece. Returns whether what was written was of use. */
bool draft_use(const struct draft *draft, struct native *native);

/* crew.c: threads that write drafts. The caller counts as one of @jobs. */
struct crew;

struct crew *crew_create(unsigned int jobs, size_t piece_size, size_t trace_size);
void crew_begin(struct crew *crew, struct native *native, struct stream *stream);
/* Takes the decoder through one more piece. Returns false if there was none. */
bool crew_step(struct crew *crew);
void crew_end(struct crew *crew);

#endif
