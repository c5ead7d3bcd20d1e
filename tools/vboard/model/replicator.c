// SPDX-License-Identifier: GPL-2.0
/* A replicator, which copies trace to its outputs. */
#include "component.h"

struct replicator {
	struct component component;
	/* Bit n discards the sixteen trace IDs from 16n. */
	uint8_t filter[2];
};

static uint32_t replicator_read(struct component *self, uint32_t offset)
{
	return offset < 8 ? ((struct replicator *)self)->filter[offset / 4] : 0;
}

static void replicator_write(struct component *self, uint32_t offset, uint32_t value)
{
	if (offset < 8)
		((struct replicator *)self)->filter[offset / 4] = value;
}

static void replicator_receive(struct component *self, unsigned int port, uint8_t id,
			       const uint8_t *data, size_t size)
{
	const struct replicator *replicator = (struct replicator *)self;

	for (unsigned int i = 0; i < COUNT_OF(replicator->filter); i++)
		if (!bit(replicator->filter[i], id / 16))
			atb_forward(&self->out[i], id, data, size);
}

static void replicator_reset(struct component *self)
{
	struct replicator *replicator = (struct replicator *)self;

	replicator->filter[0] = 0;
	replicator->filter[1] = 0;
}

struct component *replicator_create(void)
{
	static const struct component_ops ops = { replicator_read, replicator_write,
						  replicator_receive, replicator_reset };
	struct replicator *replicator = component_alloc(sizeof(*replicator));

	replicator->component = (struct component){
		.ops = &ops,
		.peripheral_id = 0xbb909,
		.devid = 2,
		.devtype = 0x22,
	};
	return &replicator->component;
}
