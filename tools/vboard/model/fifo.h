/* SPDX-License-Identifier: GPL-2.0 */
/* The FIFO between a unit's encoder and the trace bus. */
#ifndef MODEL_FIFO_H
#define MODEL_FIFO_H

#include "component.h"

struct fifo {
	struct atb_port out;
	uint8_t trace_id;
	uint32_t bytes_since_sync;
	/* What a slow port would have yet to take, in thousandths of a byte. */
	uint64_t backlog;
	uint8_t bytes[48];
	unsigned int used;
};

static inline void fifo_send(struct fifo *fifo)
{
	if (fifo->used)
		atb_send(&fifo->out, fifo->trace_id, fifo->bytes, fifo->used);
	fifo->used = 0;
}

static inline void fifo_add(struct fifo *fifo, uint8_t byte)
{
	fifo->bytes_since_sync++;
	fifo->backlog += 1000;
	fifo->bytes[fifo->used++] = byte;
	if (fifo->used == sizeof(fifo->bytes))
		fifo_send(fifo);
}

/* The lowest byte first. */
static inline void fifo_add_fixed(struct fifo *fifo, uint64_t value, unsigned int size)
{
	for (unsigned int i = 0; i < size; i++)
		fifo_add(fifo, value >> 8 * i);
}

/* Seven bits at a time, with the eighth set if more follow. */
static inline void fifo_add_variable(struct fifo *fifo, uint32_t value)
{
	for (; value > 0x7f; value >>= 7)
		fifo_add(fifo, value | 0x80);
	fifo_add(fifo, value);
}

/* Likewise, but only as far as the @changed bits go. The byte at @last_shift has all that is left. */
static inline void fifo_add_changes(struct fifo *fifo, uint64_t value, uint64_t changed,
				    unsigned int last_shift)
{
	unsigned int shift = 0;

	for (; shift < last_shift && changed >> (shift + 7); shift += 7)
		fifo_add(fifo, value >> shift | 0x80);
	fifo_add(fifo, (value >> shift) & (shift < last_shift ? 0x7f : 0xff));
}

#endif
