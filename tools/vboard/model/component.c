// SPDX-License-Identifier: GPL-2.0
/* The management registers that every CoreSight block has. */
#include <pthread.h>
#include <stdlib.h>

#include "component.h"

#define UNLOCK_KEY   0xc5acce55
#define COMPONENT_ID 0xb105900d

/* Covers every link and sink. An ETM's own lock is taken first. */
static pthread_mutex_t bus_lock = PTHREAD_MUTEX_INITIALIZER;

void *component_alloc(size_t size)
{
	void *memory = calloc(1, size);

	if (!memory)
		abort();
	return memory;
}

uint32_t management_read(const struct component *self, uint32_t offset)
{
	if (offset >= CS_CIDR0)
		return (COMPONENT_ID >> 2 * (offset - CS_CIDR0)) & 0xff;
	if (offset >= CS_PIDR0)
		return (self->peripheral_id >> 2 * (offset - CS_PIDR0)) & 0xff;

	switch (offset) {
	case CS_CLAIMSET:
		return 0xf;
	case CS_CLAIMCLR:
		return self->claim;
	case CS_LSR:
		return self->locked ? 3 : 1;
	case CS_AUTHSTATUS:
		return self->authstatus;
	case CS_DEVARCH:
		return self->devarch;
	case CS_DEVID:
		return self->devid;
	case CS_DEVTYPE:
		return self->devtype;
	case CS_PIDR4:
		return 4;
	default:
		return 0;
	}
}

void management_write(struct component *self, uint32_t offset, uint32_t value)
{
	if (offset == CS_LAR)
		self->locked = value != UNLOCK_KEY;
	else if (offset == CS_CLAIMSET && !self->locked)
		self->claim |= value & 0xf;
	else if (offset == CS_CLAIMCLR && !self->locked)
		self->claim &= ~value;
}

uint32_t component_read(struct component *self, uint32_t offset)
{
	uint32_t value;

	if (offset >= CS_CLAIMSET)
		return management_read(self, offset);

	pthread_mutex_lock(&bus_lock);
	value = self->ops->read(self, offset);
	pthread_mutex_unlock(&bus_lock);
	return value;
}

void component_write(struct component *self, uint32_t offset, uint32_t value)
{
	if (offset >= CS_CLAIMSET) {
		management_write(self, offset, value);
	} else if (!self->locked) {
		pthread_mutex_lock(&bus_lock);
		self->ops->write(self, offset, value);
		pthread_mutex_unlock(&bus_lock);
	}
}

void component_reset(struct component *self)
{
	pthread_mutex_lock(&bus_lock);
	self->claim = 0;
	self->locked = true;
	if (self->ops->reset)
		self->ops->reset(self);
	pthread_mutex_unlock(&bus_lock);
}

void component_trigger(struct component *cti, uint8_t inputs)
{
	pthread_mutex_lock(&bus_lock);
	cti_pulse_inputs(cti, inputs);
	pthread_mutex_unlock(&bus_lock);
}

void atb_forward(const struct atb_port *port, uint8_t id, const uint8_t *data, size_t size)
{
	if (port->to)
		port->to->ops->receive(port->to, port->port, id, data, size);
}

void atb_send(const struct atb_port *port, uint8_t id, const uint8_t *data, size_t size)
{
	pthread_mutex_lock(&bus_lock);
	atb_forward(port, id, data, size);
	pthread_mutex_unlock(&bus_lock);
}

void atb_flush(void)
{
	pthread_mutex_unlock(&bus_lock);
	board_flush_sources();
	pthread_mutex_lock(&bus_lock);
}
