/* SPDX-License-Identifier: GPL-2.0 */
/* Our decoder on several threads. */
#ifndef DECODE_PARALLEL_PARALLEL_H
#define DECODE_PARALLEL_PARALLEL_H

#include "decode/decode.h"
#include "decode/etm4/native.h"

/* chunk.c: one piece, decoded ahead of its turn from the first sync point in it. */
struct chunk;

struct chunk *chunk_create(size_t piece_size);
/* Makes it a blank chunk of the next piece. Returns false if there is none. */
bool chunk_read(struct chunk *chunk, struct stream *stream, size_t piece_size);
/* For any thread. @fresh is a decoder that has seen nothing. */
void chunk_decode(struct chunk *chunk, const struct native *fresh, struct blocks *blocks);
/* Takes @native through the piece. Returns whether what was decoded ahead was of use. */
bool chunk_use(const struct chunk *chunk, struct native *native);

/* workers.c: threads that decode chunks. The caller counts as one of @jobs. */
struct workers;

struct workers *workers_create(unsigned int jobs, size_t piece_size, size_t trace_size,
			       enum detail detail);
/* For one source, whose @native has seen nothing. Threads then run until workers_end(). */
void workers_begin(struct workers *workers, struct native *native, struct stream *stream);
/* Takes the decoder through one more piece. Returns false if there was none. */
bool workers_step(struct workers *workers);
void workers_end(struct workers *workers);

/* ahead.c: a thread that takes every step of a decode, while the caller's consumes its events. */
struct ahead;

/* Before decode_begin(), whose steps' memory it must outlast. */
struct ahead *ahead_create(void);
/* The one to give decode_begin(). */
struct consumer *ahead_consumer(struct ahead *ahead);
/* As decode_steps(). */
int ahead_run(struct ahead *ahead, struct decoding *decoding, struct consumer *consumer);

#endif
