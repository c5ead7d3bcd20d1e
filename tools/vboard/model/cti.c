// SPDX-License-Identifier: GPL-2.0
/* Cross trigger interfaces, and the matrix that joins their channels. A signal is a pulse. */
#include "component.h"

#define SIGNALS	 8
#define CHANNELS 0xf

enum {
	CTI_CONTROL = 0x000,
	CTI_PULSE = 0x01c,
	CTI_IN_ENABLE = 0x020,
	CTI_OUT_ENABLE = 0x0a0,
	CTI_GATE = 0x140,
};

struct cti {
	struct component component;
	struct cti *next;
	uint32_t control;
	uint32_t gate;
	uint32_t in_enable[SIGNALS];
	uint32_t out_enable[SIGNALS];
	/* The sinks whose FLUSHIN each output drives. */
	struct component *flushes[SIGNALS];
};

static struct cti *matrix;

static void drive_outputs(const struct cti *cti, uint32_t channels)
{
	for (unsigned int n = 0; cti->control && n < SIGNALS; n++)
		if ((cti->out_enable[n] & channels) && cti->flushes[n])
			cti->flushes[n]->ops->flush_in(cti->flushes[n]);
}

static void pulse(const struct cti *from, uint32_t channels)
{
	for (const struct cti *to = matrix; from->control && to; to = to->next)
		drive_outputs(to, to == from ? channels : channels & from->gate & to->gate);
}

void cti_pulse_inputs(struct component *self, uint8_t inputs)
{
	const struct cti *cti = (struct cti *)self;

	for (unsigned int n = 0; n < SIGNALS; n++)
		if (bit(inputs, n))
			pulse(cti, cti->in_enable[n]);
}

static uint32_t *find_register(struct cti *cti, uint32_t offset)
{
	if (offset - CTI_IN_ENABLE < sizeof(cti->in_enable))
		return &cti->in_enable[(offset - CTI_IN_ENABLE) / 4];
	if (offset - CTI_OUT_ENABLE < sizeof(cti->out_enable))
		return &cti->out_enable[(offset - CTI_OUT_ENABLE) / 4];
	if (offset == CTI_GATE)
		return &cti->gate;
	return offset == CTI_CONTROL ? &cti->control : NULL;
}

static uint32_t cti_read(struct component *self, uint32_t offset)
{
	const uint32_t *reg = find_register((struct cti *)self, offset);

	return reg ? *reg : 0;
}

static void cti_write(struct component *self, uint32_t offset, uint32_t value)
{
	uint32_t *reg = find_register((struct cti *)self, offset);

	if (reg)
		*reg = value & (offset == CTI_CONTROL ? 1 : CHANNELS);
	else if (offset == CTI_PULSE)
		pulse((struct cti *)self, value & CHANNELS);
}

static void cti_reset(struct component *self)
{
	struct cti *cti = (struct cti *)self;

	cti->control = 0;
	cti->gate = CHANNELS;
	for (unsigned int n = 0; n < SIGNALS; n++)
		cti->in_enable[n] = cti->out_enable[n] = 0;
}

void cti_connect_flush(struct component *self, unsigned int output, struct component *sink)
{
	((struct cti *)self)->flushes[output] = sink;
}

struct component *cti_create(void)
{
	static const struct component_ops ops = { .read = cti_read,
						  .write = cti_write,
						  .reset = cti_reset };
	struct cti *cti = component_alloc(sizeof(*cti));

	cti->component = (struct component){
		.ops = &ops,
		.peripheral_id = 0xbb906,
		.devid = 4 << 16 | SIGNALS << 8,
		.devtype = 0x14,
	};
	cti->next = matrix;
	matrix = cti;
	return &cti->component;
}
