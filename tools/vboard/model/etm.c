// SPDX-License-Identifier: GPL-2.0
/* The programmer's view of an ETM: register access, locks, states and power. */
#include <stdlib.h>

#include "etm.h"

#define FIXED_SYNC_PERIOD 10
#define CLAIM_EXTERNAL	  1

void etm_violation(struct etm *etm, enum violation kind, uint32_t offset)
{
	etm->violations[kind]++;
	etm->last_violation[kind] = offset;
}

static uint32_t junk(struct etm *etm)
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
	__atomic_store_n(&etm->watching, etm->running || !etm->powered, __ATOMIC_RELAXED);
}

bool etm_is_watching(const struct etm *etm)
{
	return __atomic_load_n(&etm->watching, __ATOMIC_RELAXED);
}

/* Whatever was still in the FIFO goes too. */
void etm_wipe(struct etm *etm)
{
	for (uint32_t offset = 0; offset < ETM_REGISTERS_END; offset += 4) {
		bool unknown = offset != AUXCTLR && etm_find_bank(etm, offset);

		store(etm, offset, unknown ? junk(etm) : 0);
		etm->junk[offset / 4] = unknown && !(offset == SYNCPR && has_fixed_sync(etm));
	}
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
	if (offset == SEQSTR)
		return 3;
	if (offset >= CNTVR && offset < IDR8)
		return 0xffff;
	return is_single_shot_status(offset) ? SSCSR_FIRED : 0;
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
		return 8 | etm->os_locked << 1;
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
	if (offset >= IDR8 && offset < IDR8 + 6 * 4)
		return 0;
	if (etm_find_bank(etm, offset))
		return etm_reg(etm, offset) ^ (junk(etm) & unstable_bits(etm, offset));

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
	if (etm->component.locked && offset != CS_LAR) {
		etm_violation(etm, VIOLATION_LOCKED, offset);
		return;
	}

	switch (offset) {
	case CS_LAR:
	case CS_CLAIMSET:
	case CS_CLAIMCLR:
		management_write(&etm->component, offset, value);
		break;
	case PRGCTLR:
		store(etm, offset, value & 1);
		update_running(etm);
		break;
	case OSLAR:
		etm->os_locked = value & 1;
		update_running(etm);
		break;
	case PDCR:
		store(etm, offset, value & 8);
		break;
	default:
		write_configuration(etm, offset, value);
	}
}

static bool begin_access(struct etm *etm, uint32_t offset)
{
	pthread_mutex_lock(&etm->lock);
	etm->accesses++;
	if (!etm->powered)
		etm_violation(etm, VIOLATION_UNPOWERED, offset);
	return etm->powered;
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
		write_word(etm, offset, value);
		if (size == sizeof(value))
			write_word(etm, offset + 4, value >> 32);
	}
	pthread_mutex_unlock(&etm->lock);
}

void etm_flush(struct etm *etm)
{
	pthread_mutex_lock(&etm->lock);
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
