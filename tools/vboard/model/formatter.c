// SPDX-License-Identifier: GPL-2.0
/* Packs the bytes of several sources into formatter frames. */
#include "formatter.h"

#define FLAGS	   (FRAME_SIZE - 1)
#define PADDING_ID 0

static void put_slot(struct formatter *formatter, uint8_t byte, bool flag)
{
	formatter->frame[FLAGS] |= flag << formatter->used / 2;
	formatter->frame[formatter->used++] = byte;
	if (formatter->used == FLAGS) {
		formatter->store(formatter->sink, formatter->frame);
		formatter->frame[FLAGS] = 0;
		formatter->used = 0;
	}
}

static void put_data(struct formatter *formatter, uint8_t byte)
{
	if (formatter->used % 2)
		put_slot(formatter, byte, false);
	else
		put_slot(formatter, byte & 0xfe, byte & 1);
}

static void put_id(struct formatter *formatter, uint8_t id)
{
	uint8_t last;

	formatter->id = id;
	if (formatter->used % 2 == 0) {
		put_slot(formatter, id << 1 | 1, false);
		return;
	}

	/* An ID needs an even slot, so it swaps with the last byte and is flagged as early. */
	formatter->used--;
	last = formatter->frame[formatter->used] |
	       bit(formatter->frame[FLAGS], formatter->used / 2);
	put_slot(formatter, id << 1 | 1, true);
	put_slot(formatter, last, false);
}

void formatter_put(struct formatter *formatter, uint8_t id, const uint8_t *data, size_t size)
{
	for (size_t i = 0; formatter->running && i < size; i++) {
		/* Naming the source in every frame lets a wrapped buffer be read from its start. */
		if (id != formatter->id || formatter->used == 0)
			put_id(formatter, id);
		if (formatter->used == 0)
			put_id(formatter, id);
		put_data(formatter, data[i]);
	}
}

static void pad_frame(struct formatter *formatter)
{
	if (formatter->used)
		put_id(formatter, PADDING_ID);
	while (formatter->used)
		put_data(formatter, 0);
}

void formatter_start(struct formatter *formatter)
{
	formatter->running = true;
}

void formatter_stop(struct formatter *formatter)
{
	pad_frame(formatter);
	formatter->running = false;
}

static void flush(struct formatter *formatter)
{
	atb_flush();
	if (formatter->ffcr & FFCR_STOP_ON_FLUSH)
		formatter_stop(formatter);
}

void formatter_flush_in(struct formatter *formatter)
{
	if (formatter->running && (formatter->ffcr & FFCR_FLUSH_ON_INPUT))
		flush(formatter);
}

uint32_t formatter_read(const struct formatter *formatter, uint32_t offset)
{
	if (offset == SINK_FFCR)
		return formatter->ffcr;
	return offset == SINK_FFSR && !formatter->running ? FFSR_STOPPED : 0;
}

void formatter_write(struct formatter *formatter, uint32_t offset, uint32_t value)
{
	if (offset != SINK_FFCR)
		return;

	formatter->ffcr = value & ~FFCR_FLUSH;
	if (value & FFCR_FLUSH)
		flush(formatter);
}
