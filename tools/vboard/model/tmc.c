// SPDX-License-Identifier: GPL-2.0
/* The Trace Memory Controller: an ETF has its own RAM, an ETR writes to the system's. */
#include <string.h>

#include "formatter.h"

enum {
	TMC_RSZ = 0x004,
	TMC_STS = 0x00c,
	TMC_RRD = 0x010,
	TMC_RRP = 0x014,
	TMC_RWP = 0x018,
	TMC_CTL = 0x020,
	TMC_RWD = 0x024,
	TMC_MODE = 0x028,
	TMC_RRPHI = 0x038,
	TMC_RWPHI = 0x03c,
	TMC_AXICTL = 0x110,
	TMC_DBALO = 0x118,
	TMC_DBAHI = 0x11c,
};

enum { STS_FULL = 1 << 0, STS_READY = 1 << 2, STS_MEMORY_ERROR = 1 << 5 };
enum { MODE_HARDWARE_FIFO = 2 };
enum { DEVID_ETR = 1 << 6, DEVID_ETF = 2 << 6, DEVID_64_BIT_MEMORY = 3 << 8 };

struct tmc {
	struct component component;
	struct formatter formatter;
	uint64_t base;
	uint32_t size;
	/* Both are offsets from the base. */
	uint32_t read_at;
	uint32_t write_at;
	uint32_t unread;
	uint32_t status;
	uint32_t mode;
	uint32_t axictl;
	bool enabled;
	uint8_t ram[];
};

static bool is_etr(const struct tmc *tmc)
{
	return tmc->component.devid & DEVID_ETR;
}

static void tmc_store(struct component *self, const uint8_t *frame)
{
	struct tmc *tmc = (struct tmc *)self;

	if (!is_etr(tmc))
		memcpy(tmc->ram + tmc->write_at, frame, FRAME_SIZE);
	else if (!host_dma_write(tmc->base + tmc->write_at, frame, FRAME_SIZE))
		tmc->status |= STS_MEMORY_ERROR;

	tmc->write_at += FRAME_SIZE;
	if (tmc->write_at >= tmc->size) {
		tmc->write_at = 0;
		tmc->status |= STS_FULL;
	}
	if (tmc->status & STS_FULL)
		tmc->read_at = tmc->write_at;
	tmc->unread = tmc->status & STS_FULL ? tmc->size : tmc->write_at;
}

static uint32_t read_ram(struct tmc *tmc)
{
	uint32_t word = UINT32_MAX;

	/* Disabled, it gives whatever the RAM holds. */
	if (!is_etr(tmc) && (tmc->unread || !tmc->enabled)) {
		memcpy(&word, tmc->ram + tmc->read_at, sizeof(word));
		tmc->read_at = (tmc->read_at + sizeof(word)) % tmc->size;
		tmc->unread -= tmc->unread ? sizeof(word) : 0;
	}
	return word;
}

/* Only while it is disabled. */
static void write_ram(struct tmc *tmc, uint32_t word)
{
	if (tmc->enabled)
		return;
	memcpy(tmc->ram + tmc->write_at, &word, sizeof(word));
	tmc->write_at = (tmc->write_at + sizeof(word)) % tmc->size;
}

static uint32_t tmc_read(struct component *self, uint32_t offset)
{
	struct tmc *tmc = (struct tmc *)self;

	switch (offset) {
	case TMC_RSZ:
		return tmc->size / 4;
	case TMC_STS:
		return tmc->status | (tmc->formatter.running ? 0 : STS_READY);
	case TMC_RRD:
		return read_ram(tmc);
	case TMC_RRP:
		return tmc->base + tmc->read_at;
	case TMC_RRPHI:
		return (tmc->base + tmc->read_at) >> 32;
	case TMC_RWP:
		return tmc->base + tmc->write_at;
	case TMC_RWPHI:
		return (tmc->base + tmc->write_at) >> 32;
	case TMC_CTL:
		return tmc->enabled;
	case TMC_MODE:
		return tmc->mode;
	case TMC_AXICTL:
		return tmc->axictl;
	case TMC_DBALO:
		return tmc->base;
	case TMC_DBAHI:
		return tmc->base >> 32;
	default:
		return formatter_read(&tmc->formatter, offset);
	}
}

static void empty(struct tmc *tmc)
{
	tmc->read_at = 0;
	tmc->write_at = 0;
	tmc->unread = 0;
	tmc->status = 0;
}

static void set_enabled(struct tmc *tmc, bool enabled)
{
	if (!enabled) {
		formatter_stop(&tmc->formatter);
	} else if (!tmc->enabled) {
		empty(tmc);
		formatter_start(&tmc->formatter);
	}
	tmc->enabled = enabled;
}

static void etr_write(struct tmc *tmc, uint32_t offset, uint32_t value)
{
	if (offset == TMC_RSZ)
		tmc->size = value * 4;
	else if (offset == TMC_AXICTL)
		tmc->axictl = value;
	else if (offset == TMC_DBALO)
		tmc->base = (tmc->base & ~ones(32)) | value;
	else if (offset == TMC_DBAHI)
		tmc->base = (uint64_t)value << 32 | bits(tmc->base, 31, 0);
}

static void tmc_write(struct component *self, uint32_t offset, uint32_t value)
{
	struct tmc *tmc = (struct tmc *)self;

	if (offset == TMC_CTL) {
		set_enabled(tmc, bit(value, 0));
	} else if (offset == SINK_FFCR) {
		formatter_write(&tmc->formatter, offset, value);
	} else if (offset == TMC_MODE) {
		tmc->mode = bits(value, 1, 0);
	} else if (is_etr(tmc)) {
		etr_write(tmc, offset, value);
	} else if (offset == TMC_RWD) {
		write_ram(tmc, value);
	} else if (offset == TMC_RRP) {
		tmc->read_at = (value & ~3) % tmc->size;
		tmc->unread = (tmc->write_at + tmc->size - tmc->read_at - 1) % tmc->size + 1;
	}
}

static void tmc_receive(struct component *self, unsigned int port, uint8_t id, const uint8_t *data,
			size_t size)
{
	struct tmc *tmc = (struct tmc *)self;

	if (tmc->mode != MODE_HARDWARE_FIFO)
		formatter_put(&tmc->formatter, id, data, size);
	else if (tmc->formatter.running)
		atb_forward(&self->out[0], id, data, size);
}

static void tmc_flush_in(struct component *self)
{
	formatter_flush_in(&((struct tmc *)self)->formatter);
}

static void tmc_reset(struct component *self)
{
	struct tmc *tmc = (struct tmc *)self;

	tmc->formatter = (struct formatter){ .sink = self, .store = tmc_store };
	tmc->enabled = false;
	tmc->mode = 0;
	tmc->base = 0;
	empty(tmc);
}

static struct component *tmc_create(uint32_t kind, uint32_t devtype, uint32_t ram_size)
{
	static const struct component_ops ops = { tmc_read, tmc_write, tmc_receive, tmc_reset,
						  tmc_flush_in };
	struct tmc *tmc = component_alloc(sizeof(*tmc) + ram_size);

	tmc->component = (struct component){
		.ops = &ops,
		.peripheral_id = 0xbb961,
		.devid = kind | DEVID_64_BIT_MEMORY,
		.devtype = devtype,
		.authstatus = kind == DEVID_ETR ? 0x33 : 0,
	};
	tmc->size = ram_size;
	return &tmc->component;
}

struct component *etf_create(uint32_t size)
{
	return tmc_create(DEVID_ETF, 0x32, size);
}

struct component *etr_create(void)
{
	return tmc_create(DEVID_ETR, 0x21, 0);
}
