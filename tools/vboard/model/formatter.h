/* SPDX-License-Identifier: GPL-2.0 */
/* A sink's front end: packs bytes and their trace IDs into 16-byte frames. */
#ifndef MODEL_FORMATTER_H
#define MODEL_FORMATTER_H

#include "component.h"

#define FRAME_SIZE 16

enum {
	SINK_FFSR = 0x300,
	SINK_FFCR = 0x304,
	FFSR_STOPPED = 1 << 1,
	FFCR_FLUSH_ON_INPUT = 1 << 4,
	FFCR_FLUSH = 1 << 6,
	FFCR_STOP_ON_FLUSH = 1 << 12,
};

struct formatter {
	struct component *sink;
	void (*store)(struct component *sink, const uint8_t *frame);
	uint32_t ffcr;
	bool running;
	uint8_t frame[FRAME_SIZE];
	unsigned int used;
	uint8_t id;
};

void formatter_start(struct formatter *formatter);
void formatter_stop(struct formatter *formatter);
void formatter_put(struct formatter *formatter, uint8_t id, const uint8_t *data, size_t size);
void formatter_flush_in(struct formatter *formatter);
uint32_t formatter_read(const struct formatter *formatter, uint32_t offset);
void formatter_write(struct formatter *formatter, uint32_t offset, uint32_t value);

#endif
