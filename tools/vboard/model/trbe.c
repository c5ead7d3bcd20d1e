// SPDX-License-Identifier: GPL-2.0
/* A TRBE, which writes one CPU's trace to memory. */
#include "trbe.h"

#include "etm.h"

#define PAGE_BYTES 0x1000
#define ALIGN_LOG2 6

enum { LIMIT_ENABLE = 1 << 0, LIMIT_MODES = 0x1e, LIMIT_PHYSICAL = 1 << 5 };
enum { FILL_STOP, FILL_WRAP, FILL_RESERVED, FILL_CIRCULAR };
enum { TRIGGER_STOP, TRIGGER_INTERRUPT, TRIGGER_RESERVED, TRIGGER_IGNORE };

enum status {
	STATUS_FULL = 1,
	STATUS_TRIGGER_STOP = 2,
	STATUS_TRANSLATION_FAULT = 7,
	STATUS_CODE = 0x3f,
	STATUS_STOPPED = 1 << 17,
	STATUS_EXTERNAL_ABORT = 1 << 18,
	STATUS_WRAPPED = 1 << 20,
	STATUS_TRIGGERED = 1 << 21,
	STATUS_INTERRUPT = 1 << 22,
};

#define STATUS_CLASS	  0xfc000000
#define STATUS_DATA_ABORT (0x24U << 26)

struct trbe {
	struct component component;
	struct etm *etm;
	unsigned int cpu;
	uint64_t regs[CPU_REGISTER_COUNT];
	bool junk[CPU_REGISTER_COUNT];
	uint64_t stopped_at;
};

static uint64_t page_of(uint64_t address)
{
	return address & ~(uint64_t)(PAGE_BYTES - 1);
}

static unsigned int fill_mode(const struct trbe *trbe)
{
	return bits(trbe->regs[TRBLIMITR], 2, 1);
}

static unsigned int trigger_mode(const struct trbe *trbe)
{
	return bits(trbe->regs[TRBLIMITR], 4, 3);
}

static bool is_collecting(const struct trbe *trbe)
{
	return trbe_is_enabled(trbe) && !(trbe->regs[TRBSR] & STATUS_STOPPED);
}

bool trbe_is_enabled(const struct trbe *trbe)
{
	return trbe && (trbe->regs[TRBLIMITR] & LIMIT_ENABLE);
}

bool trbe_interrupts(const struct trbe *trbe)
{
	return trbe && (trbe->regs[TRBSR] & STATUS_INTERRUPT);
}

static void stop(struct trbe *trbe, uint32_t reason)
{
	trbe->regs[TRBSR] &= ~(uint64_t)(STATUS_CLASS | STATUS_CODE);
	trbe->regs[TRBSR] |= STATUS_STOPPED | STATUS_INTERRUPT | reason;
}

static void trigger_expired(struct trbe *trbe)
{
	if (trigger_mode(trbe) == TRIGGER_STOP)
		stop(trbe, STATUS_TRIGGER_STOP);
	else if (trigger_mode(trbe) == TRIGGER_INTERRUPT)
		trbe->regs[TRBSR] |= STATUS_INTERRUPT;
}

/* Even a trigger that is to be ignored shows in the status. */
void trbe_trigger(struct trbe *trbe)
{
	if (!is_collecting(trbe) || (trbe->regs[TRBSR] & STATUS_TRIGGERED))
		return;
	trbe->regs[TRBSR] |= STATUS_TRIGGERED;
	if (!trbe->regs[TRBTRG])
		trigger_expired(trbe);
}

static void advance(struct trbe *trbe, size_t size)
{
	uint64_t *regs = trbe->regs;

	regs[TRBPTR] += size;
	if (regs[TRBPTR] == page_of(regs[TRBLIMITR])) {
		regs[TRBPTR] = page_of(regs[TRBBASER]);
		regs[TRBSR] |= STATUS_WRAPPED;
		if (fill_mode(trbe) == FILL_STOP)
			stop(trbe, STATUS_FULL);
		else if (fill_mode(trbe) == FILL_WRAP)
			regs[TRBSR] |= STATUS_INTERRUPT;
	}
	if ((regs[TRBSR] & STATUS_TRIGGERED) && regs[TRBTRG]) {
		regs[TRBTRG] -= size < regs[TRBTRG] ? size : regs[TRBTRG];
		if (!regs[TRBTRG])
			trigger_expired(trbe);
	}
}

static void store_in_page(struct trbe *trbe, const uint8_t *data, size_t size)
{
	uint64_t address = trbe->regs[TRBPTR];

	if (!(trbe->regs[TRBLIMITR] & LIMIT_PHYSICAL) && !host_translate(trbe->cpu, &address))
		stop(trbe, STATUS_DATA_ABORT | STATUS_TRANSLATION_FAULT);
	else if (!host_dma_write(address, data, size))
		stop(trbe, STATUS_EXTERNAL_ABORT);
	else
		advance(trbe, size);
}

/* A stopped buffer drops trace, even in mid-packet, and the source is not told. */
static void trbe_receive(struct component *self, unsigned int port, uint8_t id, const uint8_t *data,
			 size_t size)
{
	struct trbe *trbe = (struct trbe *)self;

	if (!trbe_is_enabled(trbe))
		atb_forward(&self->out[0], id, data, size);

	while (size && is_collecting(trbe)) {
		size_t room = PAGE_BYTES - trbe->regs[TRBPTR] % PAGE_BYTES;
		size_t part = size < room ? size : room;

		store_in_page(trbe, data, part);
		data += part;
		size -= part;
	}
}

static void complain(struct trbe *trbe, bool wrong, enum violation kind, enum cpu_register reg)
{
	if (wrong)
		unit_violation(&trbe->etm->unit, kind, CPU_REGISTER_OFFSET + reg);
}

static void check_enable(struct trbe *trbe)
{
	uint64_t pointer = trbe->regs[TRBPTR];
	bool known = !trbe->junk[TRBPTR] && !trbe->junk[TRBBASER];
	bool outside = pointer < page_of(trbe->regs[TRBBASER]) ||
		       pointer >= page_of(trbe->regs[TRBLIMITR]);

	for (enum cpu_register reg = TRBPTR; reg <= TRBSR; reg++)
		complain(trbe, trbe->junk[reg], VIOLATION_JUNK, reg);
	complain(trbe, trigger_mode(trbe) != TRIGGER_IGNORE && trbe->junk[TRBTRG], VIOLATION_JUNK,
		 TRBTRG);
	complain(trbe, fill_mode(trbe) == FILL_RESERVED || trigger_mode(trbe) == TRIGGER_RESERVED,
		 VIOLATION_RESERVED, TRBLIMITR);
	complain(trbe, known && outside, VIOLATION_RESERVED, TRBPTR);
}

uint64_t trbe_read(const struct trbe *trbe, enum cpu_register reg)
{
	return trbe->regs[reg];
}

void trbe_write(struct trbe *trbe, enum cpu_register reg, uint64_t value)
{
	if (trbe_is_enabled(trbe) && (reg != TRBLIMITR || (value & LIMIT_ENABLE))) {
		complain(trbe, value != trbe->regs[reg], VIOLATION_NOT_IDLE, reg);
		return;
	}

	/* A pointer read back from the hardware may be written again, wherever it stopped. */
	complain(trbe, reg == TRBPTR && (value & ones(ALIGN_LOG2)) && value != trbe->stopped_at,
		 VIOLATION_RESERVED, reg);
	if (trbe_is_enabled(trbe))
		trbe->stopped_at = trbe->regs[TRBPTR];
	trbe->regs[reg] = value;
	trbe->junk[reg] = false;
	if (trbe_is_enabled(trbe))
		check_enable(trbe);
}

void trbe_wipe(struct trbe *trbe)
{
	static const uint64_t unknown[CPU_REGISTER_COUNT] = {
		[TRBLIMITR] = ~(uint64_t)(PAGE_BYTES - 1) | LIMIT_PHYSICAL | LIMIT_MODES,
		[TRBPTR] = UINT64_MAX << ALIGN_LOG2,
		[TRBBASER] = ~(uint64_t)(PAGE_BYTES - 1),
		[TRBSR] = STATUS_CLASS | STATUS_TRIGGERED | STATUS_WRAPPED | STATUS_STOPPED |
			  STATUS_CODE,
		[TRBMAR] = 0x3ff,
		[TRBTRG] = UINT32_MAX << ALIGN_LOG2,
	};

	for (enum cpu_register reg = TRBLIMITR; reg < TRBIDR; reg++) {
		uint64_t high = unit_junk(&trbe->etm->unit);

		trbe->regs[reg] = (high << 32 | unit_junk(&trbe->etm->unit)) & unknown[reg];
		trbe->junk[reg] = true;
	}
}

struct trbe *trbe_create(struct etm *etm, unsigned int cpu)
{
	static const struct component_ops ops = { .receive = trbe_receive };
	struct trbe *trbe = component_alloc(sizeof(*trbe));

	trbe->component = (struct component){ .ops = &ops, .out = { etm->encoder.fifo.out } };
	etm->encoder.fifo.out = (struct atb_port){ .to = &trbe->component };
	trbe->etm = etm;
	trbe->cpu = cpu;
	trbe->regs[TRBIDR] = ALIGN_LOG2;
	trbe_wipe(trbe);
	return trbe;
}
