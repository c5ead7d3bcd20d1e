/* SPDX-License-Identifier: GPL-2.0 */
/* What all CoreSight blocks share: a page of registers, and the trace bus between them. */
#ifndef MODEL_COMPONENT_H
#define MODEL_COMPONENT_H

#include "bits.h"
#include "model.h"

enum {
	CS_CLAIMSET = 0xfa0,
	CS_CLAIMCLR = 0xfa4,
	CS_LAR = 0xfb0,
	CS_LSR = 0xfb4,
	CS_AUTHSTATUS = 0xfb8,
	CS_DEVARCH = 0xfbc,
	CS_DEVID = 0xfc8,
	CS_DEVTYPE = 0xfcc,
	CS_PIDR4 = 0xfd0,
	CS_PIDR0 = 0xfe0,
	CS_CIDR0 = 0xff0,
	CS_PAGE = 0x1000,
};

struct component;

struct component_ops {
	/* Registers below the management ones. */
	uint32_t (*read)(struct component *self, uint32_t offset);
	void (*write)(struct component *self, uint32_t offset, uint32_t value);
	void (*receive)(struct component *self, unsigned int port, uint8_t id, const uint8_t *data,
			size_t size);
	void (*reset)(struct component *self);
	/* A pulse on a sink's FLUSHIN. */
	void (*flush_in)(struct component *self);
};

struct atb_port {
	struct component *to;
	unsigned int port;
};

struct component {
	const struct component_ops *ops;
	uint32_t peripheral_id;
	uint32_t devarch;
	uint32_t devid;
	uint32_t devtype;
	uint32_t authstatus;
	uint8_t claim;
	bool locked;
	struct atb_port out[2];
};

uint32_t management_read(const struct component *self, uint32_t offset);
void management_write(struct component *self, uint32_t offset, uint32_t value);
uint32_t component_read(struct component *self, uint32_t offset);
void component_write(struct component *self, uint32_t offset, uint32_t value);
void component_reset(struct component *self);

/* A source starts a transfer with atb_send(); links pass it on with atb_forward(). */
void atb_send(const struct atb_port *port, uint8_t id, const uint8_t *data, size_t size);
void atb_forward(const struct atb_port *port, uint8_t id, const uint8_t *data, size_t size);

/* For a sink's write handler: makes every source send what it still holds. */
void atb_flush(void);
void board_flush_sources(void);

/* From a unit, which must not hold its own lock: a flush takes them all. */
void component_trigger(struct component *cti, uint8_t inputs);
void cti_pulse_inputs(struct component *self, uint8_t inputs);
void cti_connect_flush(struct component *self, unsigned int output, struct component *sink);

void *component_alloc(size_t size);
struct component *funnel_create(void);
struct component *replicator_create(void);
struct component *cti_create(void);
struct component *tpiu_create(void);
struct component *etb_create(uint32_t size);
struct component *etf_create(uint32_t size);
struct component *etr_create(void);

#endif
