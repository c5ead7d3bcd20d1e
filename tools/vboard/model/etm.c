// SPDX-License-Identifier: GPL-2.0
/* The programmer's view of an ETM: register access, locks, states and power. */
#include <stdlib.h>

#include "etm.h"

#define FIXED_SYNC_PERIOD 10
#define CLAIM_EXTERNAL	  1
#define CLAIM_SELF_HOSTED 2
#define POWER_REQUEST	  8
#define OS_LOCK_OWN	  0x08
#define OS_LOCK_OF_CPU	  0x10

void etm_violation(struct etm *etm, enum violation kind, uint32_t offset)
{
	etm->violations[kind]++;
	etm->last_violation[kind] = offset;
}

uint32_t etm_junk(struct etm *etm)
{
	uint32_t high = rand_r(&etm->random_state);

	return high << 16 ^ rand_r(&etm->random_state);
}

static bool has_fixed_sync(const struct etm *etm)
{
	return bit(etm->core->idr[3], 25);
}

static bool is_single_shot_status(uint32_t offset)
{
	return offset >= SSCSR && offset < SSPCICR;
}

static void store(struct etm *etm, uint32_t offset, uint32_t value)
{
	if (is_single_shot_status(offset))
		value = (value & SSCSR_FIRED) | (etm->has.pe_comparators ? 0x9 : 0x1);
	else if (offset == SYNCPR && has_fixed_sync(etm))
		value = FIXED_SYNC_PERIOD;
	etm->regs[offset / 4] = value;
}

static void update_watching(struct etm *etm)
{
	__atomic_store_n(&etm->flags.watching, etm->running || !etm->powered, __ATOMIC_RELAXED);
}

struct etm_flags *etm_flags(struct etm *etm)
{
	return &etm->flags;
}

/* Whatever was still in the FIFO goes too. */
void etm_wipe(struct etm *etm)
{
	for (uint32_t offset = 0; offset < ETM_REGISTERS_END; offset += 4) {
		bool unknown = offset != AUXCTLR && etm_find_bank(etm, offset);

		store(etm, offset, unknown ? etm_junk(etm) : 0);
		etm->junk[offset / 4] = unknown && !(offset == SYNCPR && has_fixed_sync(etm));
	}
	etm->trfcr[TRFCR_EL1] = 0;
	etm->trfcr[TRFCR_EL2] = 0;
	if (etm->trbe)
		trbe_wipe(etm->trbe);
	etm->component.claim = 0;
	etm->component.locked = true;
	etm->os_locked = true;
	etm->lost_power = true;
	etm->running = false;
	etm->draining = false;
	etm->encoder.fifo_used = 0;
	etm->encoder.atom_count = 0;
	update_watching(etm);
}

void etm_power_up(struct etm *etm)
{
	etm->powered = true;
	update_watching(etm);
}

bool etm_cpu_may_suspend(struct etm *etm)
{
	return !etm->options.refuse_suspend;
}

/* TRCPDCR.PU asks the platform to keep the unit powered. Like many, this one does not listen. */
void etm_cpu_power_down(struct etm *etm)
{
	pthread_mutex_lock(&etm->lock);
	if (!etm->options.keep_power) {
		etm->power_downs++;
		etm->powered = false;
		etm_wipe(etm);
	}
	pthread_mutex_unlock(&etm->lock);
}

static void update_running(struct etm *etm)
{
	bool run = bit(etm_reg(etm, PRGCTLR), 0) && !etm->os_locked;

	if (run && !etm->running) {
		if (etm->draining)
			etm_violation(etm, VIOLATION_NOT_IDLE, PRGCTLR);
		etm_check_programming(etm);
		etm_trace_start(etm);
	} else if (!run && etm->running) {
		etm_trace_stop(etm);
		etm->draining = true;
	}
	etm->running = run;
	update_watching(etm);
}

void etm_set_os_lock(struct etm *etm, bool locked)
{
	etm->os_locked = locked;
	update_running(etm);
}

/* As a kernel leaves it that crashes in mid-run. */
void etm_abandon(struct etm *etm)
{
	etm->component.claim |= CLAIM_SELF_HOSTED;
	if (!etm_is_ete(etm) && !etm->has_system_registers)
		store(etm, PDCR, POWER_REQUEST);
	store(etm, PRGCTLR, 1);
	etm_set_os_lock(etm, false);
}

static bool is_idle(const struct etm *etm)
{
	return !etm->running && !etm->draining && !etm->options.never_idle;
}

/* A stopped unit becomes idle only when polled: software that does not wait is caught. */
static uint32_t read_status(struct etm *etm)
{
	etm->draining = false;
	return is_idle(etm) ? 3 : 0;
}

static uint32_t read_power_status(struct etm *etm)
{
	uint32_t status = etm->os_locked << 5 | etm->lost_power << 1 | 1;

	if (!etm->component.locked)
		etm->lost_power = false;
	return status;
}

/* The bits that hardware changes are UNKNOWN until the unit is stable. */
static uint32_t unstable_bits(const struct etm *etm, uint32_t offset)
{
	if (!etm->running && !etm->draining)
		return 0;
	if (offset == VICTLR)
		return VICTLR_STARTED;
	if (offset == RSR)
		return 0x1f0f;
	if (offset == SEQSTR)
		return 3;
	if (offset >= CNTVR && offset < IDR8)
		return 0xffff;
	return is_single_shot_status(offset) ? SSCSR_FIRED : 0;
}

static bool is_id_register(uint32_t offset)
{
	return (offset >= IDR0 && offset < IDR0 + 8 * 4) ||
	       (offset >= IDR8 && offset < IDR8 + 6 * 4);
}

static uint32_t read_word(struct etm *etm, uint32_t offset)
{
	switch (offset) {
	case PRGCTLR:
	case PDCR:
		return etm_reg(etm, offset);
	case STATR:
		return read_status(etm);
	case OSLSR:
		return (etm_is_ete(etm) ? OS_LOCK_OF_CPU : OS_LOCK_OWN) | etm->os_locked << 1;
	case PDSR:
		return read_power_status(etm);
	case CS_AUTHSTATUS:
		return etm->options.forbidden ? 0x88 : 0xcc;
	case CS_CLAIMCLR:
		return etm->component.claim | (etm->options.debugger ? CLAIM_EXTERNAL : 0);
	default:
		break;
	}

	if (offset >= CS_CLAIMSET)
		return management_read(&etm->component, offset);
	if (offset >= IDR0 && offset < IDR0 + sizeof(etm->core->idr))
		return etm->core->idr[(offset - IDR0) / 4];
	if (is_id_register(offset))
		return 0;
	if (etm_find_bank(etm, offset))
		return etm_reg(etm, offset) ^ (etm_junk(etm) & unstable_bits(etm, offset));

	etm_violation(etm, VIOLATION_ABSENT, offset);
	return 0;
}

static void write_configuration(struct etm *etm, uint32_t offset, uint32_t value)
{
	if (!etm_find_bank(etm, offset)) {
		etm_violation(etm, VIOLATION_ABSENT, offset);
	} else if (!is_idle(etm)) {
		etm_violation(etm, VIOLATION_NOT_IDLE, offset);
	} else {
		store(etm, offset, value);
		etm->junk[offset / 4] = false;
	}
}

static void write_word(struct etm *etm, uint32_t offset, uint32_t value)
{
	switch (offset) {
	case CS_LAR:
		management_write(&etm->component, offset, value);
		break;
	case CS_CLAIMSET:
		etm->component.claim |= value & 0xf;
		break;
	case CS_CLAIMCLR:
		etm->component.claim &= ~value;
		break;
	case PRGCTLR:
		store(etm, offset, value & 1);
		update_running(etm);
		break;
	case OSLAR:
		etm_set_os_lock(etm, value & 1);
		break;
	case PDCR:
		store(etm, offset, value & POWER_REQUEST);
		break;
	default:
		write_configuration(etm, offset, value);
	}
}

static void write_mapped(struct etm *etm, uint32_t offset, uint32_t value)
{
	if (etm->component.locked && offset != CS_LAR)
		etm_violation(etm, VIOLATION_LOCKED, offset);
	else
		write_word(etm, offset, value);
}

/* The rest are management registers. The claim tags lie among those, but are trace registers. */
static bool is_trace_register(uint32_t offset)
{
	return offset <= CS_CLAIMCLR && (offset < OSLAR || offset > PDSR);
}

static bool begin_access(struct etm *etm, uint32_t offset)
{
	pthread_mutex_lock(&etm->lock);
	etm->accesses++;
	if (!etm->powered) {
		etm_violation(etm, VIOLATION_UNPOWERED, offset);
		return false;
	}
	if (etm_is_ete(etm) || (offset == PDCR && etm->lacks_power_control)) {
		etm_violation(etm, VIOLATION_ABSENT, offset);
		return false;
	}
	/* Some cores answer with an abort. Here it goes ahead, or mainline could not probe. */
	if (etm->os_locked && is_trace_register(offset))
		etm_violation(etm, VIOLATION_OS_LOCKED, offset);
	return true;
}

uint64_t etm_read(struct etm *etm, uint32_t offset, unsigned int size)
{
	uint64_t value = 0;

	if (begin_access(etm, offset)) {
		value = read_word(etm, offset);
		if (size == sizeof(value))
			value |= (uint64_t)read_word(etm, offset + 4) << 32;
	}
	pthread_mutex_unlock(&etm->lock);
	return value;
}

void etm_write(struct etm *etm, uint32_t offset, uint64_t value, unsigned int size)
{
	if (begin_access(etm, offset)) {
		write_mapped(etm, offset, value);
		if (size == sizeof(value))
			write_mapped(etm, offset + 4, value >> 32);
	}
	pthread_mutex_unlock(&etm->lock);
}

static bool is_system_register(const struct etm *etm, uint32_t offset, bool write)
{
	const struct etm_bank *bank = etm_find_bank(etm, offset);

	switch (offset) {
	case PRGCTLR:
	case CS_CLAIMSET:
	case CS_CLAIMCLR:
		return true;
	case OSLAR:
		return write && !etm_is_ete(etm);
	case STATR:
	case OSLSR:
	case CS_AUTHSTATUS:
	case CS_DEVARCH:
	case CS_DEVID:
		return !write;
	default:
		return bank ? offset % bank->size == 0 : !write && is_id_register(offset);
	}
}

static bool is_wide(const struct etm *etm, uint32_t offset)
{
	const struct etm_bank *bank = etm_find_bank(etm, offset);

	return bank && bank->size == sizeof(uint64_t);
}

bool etm_system_decodes(struct etm *etm, uint32_t offset, bool write)
{
	bool decodes;

	pthread_mutex_lock(&etm->lock);
	etm->accesses++;
	decodes = is_system_register(etm, offset, write);
	if (!decodes)
		etm_violation(etm, VIOLATION_ABSENT, offset);
	pthread_mutex_unlock(&etm->lock);
	return decodes;
}

uint64_t etm_system_read(struct etm *etm, uint32_t offset)
{
	uint64_t value;

	pthread_mutex_lock(&etm->lock);
	etm_check_order(etm, offset, false);
	value = read_word(etm, offset);
	if (is_wide(etm, offset))
		value |= (uint64_t)read_word(etm, offset + 4) << 32;
	pthread_mutex_unlock(&etm->lock);
	return value;
}

/* The software lock guards only the memory-mapped way in. */
void etm_system_write(struct etm *etm, uint32_t offset, uint64_t value)
{
	pthread_mutex_lock(&etm->lock);
	etm_check_order(etm, offset, true);
	write_word(etm, offset, value);
	if (is_wide(etm, offset))
		write_word(etm, offset + 4, value >> 32);
	else if (value >> 32)
		etm_violation(etm, VIOLATION_RESERVED, offset);
	pthread_mutex_unlock(&etm->lock);
}

/* A flush of the trace bus does not reach a unit whose trace goes to its own buffer. */
void etm_flush(struct etm *etm)
{
	pthread_mutex_lock(&etm->lock);
	if (!trbe_is_enabled(etm->trbe))
		encoder_drain(&etm->encoder);
	pthread_mutex_unlock(&etm->lock);
}

struct etm *etm_create(const struct etm_core *core, struct atb_port out)
{
	struct etm *etm = component_alloc(sizeof(*etm));

	pthread_mutex_init(&etm->lock, NULL);
	etm->component.devtype = 0x13;
	etm->encoder.out = out;
	etm->powered = true;
	etm_set_core(etm, core);
	etm_wipe(etm);
	return etm;
}
