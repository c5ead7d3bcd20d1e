// SPDX-License-Identifier: GPL-2.0
/* The original Embedded Trace Buffer. Its depth and pointers count 32-bit words. */
#include <string.h>

#include "formatter.h"

enum {
	ETB_DEPTH = 0x004,
	ETB_STATUS = 0x00c,
	ETB_READ_DATA = 0x010,
	ETB_READ_POINTER = 0x014,
	ETB_WRITE_POINTER = 0x018,
	ETB_WRITE_DATA = 0x024,
	ETB_CONTROL = 0x020,
};

struct etb {
	struct component component;
	struct formatter formatter;
	uint32_t depth;
	uint32_t read_pointer;
	uint32_t write_pointer;
	bool enabled;
	bool full;
	uint32_t ram[];
};

static void store_word(struct etb *etb, uint32_t word)
{
	etb->ram[etb->write_pointer++] = word;
	if (etb->write_pointer == etb->depth) {
		etb->write_pointer = 0;
		etb->full = true;
	}
}

static void etb_store(struct component *self, const uint8_t *frame)
{
	uint32_t words[FRAME_SIZE / 4];

	memcpy(words, frame, sizeof(words));
	for (unsigned int i = 0; i < COUNT_OF(words); i++)
		store_word((struct etb *)self, words[i]);
}

static uint32_t etb_read(struct component *self, uint32_t offset)
{
	struct etb *etb = (struct etb *)self;
	uint32_t word;

	switch (offset) {
	case ETB_DEPTH:
		return etb->depth;
	case ETB_STATUS:
		return etb->full;
	case ETB_READ_DATA:
		word = etb->ram[etb->read_pointer];
		etb->read_pointer = (etb->read_pointer + 1) % etb->depth;
		return word;
	case ETB_READ_POINTER:
		return etb->read_pointer;
	case ETB_WRITE_POINTER:
		return etb->write_pointer;
	case ETB_CONTROL:
		return etb->enabled;
	default:
		return formatter_read(&etb->formatter, offset);
	}
}

static void etb_write(struct component *self, uint32_t offset, uint32_t value)
{
	struct etb *etb = (struct etb *)self;

	switch (offset) {
	case ETB_READ_POINTER:
		etb->read_pointer = value % etb->depth;
		break;
	case ETB_WRITE_POINTER:
		etb->write_pointer = value % etb->depth;
		break;
	case ETB_WRITE_DATA:
		store_word(etb, value);
		break;
	case ETB_CONTROL:
		if (!bit(value, 0)) {
			formatter_stop(&etb->formatter);
		} else if (!etb->enabled) {
			etb->full = false;
			formatter_start(&etb->formatter);
		}
		etb->enabled = bit(value, 0);
		break;
	default:
		formatter_write(&etb->formatter, offset, value);
	}
}

static void etb_receive(struct component *self, unsigned int port, uint8_t id, const uint8_t *data,
			size_t size)
{
	formatter_put(&((struct etb *)self)->formatter, id, data, size);
}

static void etb_reset(struct component *self)
{
	struct etb *etb = (struct etb *)self;

	etb->formatter = (struct formatter){ .sink = self, .store = etb_store };
	etb->read_pointer = 0;
	etb->write_pointer = 0;
	etb->enabled = false;
	etb->full = false;
}

struct component *etb_create(uint32_t size)
{
	static const struct component_ops ops = { etb_read, etb_write, etb_receive, etb_reset };
	struct etb *etb = component_alloc(sizeof(*etb) + size);

	etb->component = (struct component){
		.ops = &ops,
		.peripheral_id = 0xbb907,
		.devtype = 0x21,
	};
	etb->depth = size / 4;
	return &etb->component;
}
