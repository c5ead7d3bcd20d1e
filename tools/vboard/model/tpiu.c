// SPDX-License-Identifier: GPL-2.0
/* A trace port with no probe attached. */
#include "formatter.h"

static uint32_t tpiu_read(struct component *self, uint32_t offset)
{
	return offset == SINK_FFSR ? FFSR_STOPPED : 0;
}

static void tpiu_write(struct component *self, uint32_t offset, uint32_t value)
{
}

static void tpiu_receive(struct component *self, unsigned int port, uint8_t id, const uint8_t *data,
			 size_t size)
{
}

struct component *tpiu_create(void)
{
	static const struct component_ops ops = { tpiu_read, tpiu_write, tpiu_receive, NULL };
	struct component *tpiu = component_alloc(sizeof(*tpiu));

	*tpiu = (struct component){
		.ops = &ops,
		.peripheral_id = 0xbb912,
		.devtype = 0x11,
	};
	return tpiu;
}
