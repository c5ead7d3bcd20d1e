// SPDX-License-Identifier: GPL-2.0
/* A funnel, which merges its enabled inputs. */
#include "component.h"

enum { FUNNEL_CONTROL = 0x000, FUNNEL_PRIORITY = 0x004 };

struct funnel {
	struct component component;
	uint32_t control;
	uint32_t priority;
};

static uint32_t funnel_read(struct component *self, uint32_t offset)
{
	const struct funnel *funnel = (struct funnel *)self;

	if (offset == FUNNEL_CONTROL)
		return funnel->control;
	return offset == FUNNEL_PRIORITY ? funnel->priority : 0;
}

static void funnel_write(struct component *self, uint32_t offset, uint32_t value)
{
	struct funnel *funnel = (struct funnel *)self;

	if (offset == FUNNEL_CONTROL)
		funnel->control = value & 0xfff;
	else if (offset == FUNNEL_PRIORITY)
		funnel->priority = value;
}

static void funnel_receive(struct component *self, unsigned int port, uint8_t id,
			   const uint8_t *data, size_t size)
{
	if (bit(((struct funnel *)self)->control, port))
		atb_forward(&self->out[0], id, data, size);
}

static void funnel_reset(struct component *self)
{
	((struct funnel *)self)->control = 0x300;
}

struct component *funnel_create(void)
{
	static const struct component_ops ops = { funnel_read, funnel_write, funnel_receive,
						  funnel_reset };
	struct funnel *funnel = component_alloc(sizeof(*funnel));

	funnel->component = (struct component){
		.ops = &ops,
		.peripheral_id = 0xbb908,
		.devid = 0x38,
		.devtype = 0x12,
	};
	return &funnel->component;
}
