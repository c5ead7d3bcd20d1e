// SPDX-License-Identifier: GPL-2.0
/* The programmer's view of an ETM: register access, locks, states and power. */
#include "etm.h"

#define FIXED_SYNC_PERIOD 10
#define OS_LOCK_OWN	  0x08
#define OS_LOCK_OF_CPU	  0x10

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

static void wipe(struct unit *unit)
{
	struct etm *etm = (struct etm *)unit;

	for (uint32_t offset = 0; offset < ETM_REGISTERS_END; offset += 4) {
		bool unknown = offset != AUXCTLR && etm_find_bank(etm, offset);

		store(etm, offset, unknown ? unit_junk(&etm->unit) : 0);
		etm->junk[offset / 4] = unknown && !(offset == SYNCPR && has_fixed_sync(etm));
	}
	for (int reg = TRFCR_EL1; reg <= TRFCR_EL2; reg++)
		etm->trfcr[reg] = etm->trfcr_in_force[reg] = 0;
	if (etm->trbe)
		trbe_wipe(etm->trbe);
	etm->os_locked = true;
	etm->lost_power = true;
	etm->draining = false;
	etm->encoder.fifo.used = 0;
	etm->encoder.atom_count = 0;
	etm->encoder.uncommitted = 0;
}

static void update_running(struct etm *etm)
{
	bool run = bit(etm_reg(etm, PRGCTLR), 0) && !etm->os_locked;

	if (run && !etm->unit.running) {
		if (etm->draining)
			unit_violation(&etm->unit, VIOLATION_NOT_IDLE, PRGCTLR);
		etm_check_programming(etm);
		etm_trace_start(etm);
	} else if (!run && etm->unit.running) {
		etm_trace_stop(etm);
		etm->draining = true;
	}
	unit_set_running(&etm->unit, run);
}

void etm_set_os_lock(struct etm *etm, bool locked)
{
	etm->os_locked = locked;
	update_running(etm);
}

static void abandon(struct unit *unit)
{
	struct etm *etm = (struct etm *)unit;

	etm->unit.component.claim |= CLAIM_SELF_HOSTED;
	if (!etm_is_ete(etm) && !etm->has_system_registers)
		store(etm, PDCR, POWER_REQUEST);
	store(etm, PRGCTLR, 1);
	etm_set_os_lock(etm, false);
}

static bool is_idle(const struct etm *etm)
{
	return !etm->unit.running && !etm->draining && !etm->unit.options.never_idle;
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

	if (!etm->unit.component.locked)
		etm->lost_power = false;
	return status;
}

/* The bits that hardware changes are UNKNOWN until the unit is stable. */
static uint32_t unstable_bits(const struct etm *etm, uint32_t offset)
{
	if (!etm->unit.running && !etm->draining)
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

static uint32_t read_word(struct unit *unit, uint32_t offset)
{
	struct etm *etm = (struct etm *)unit;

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
	default:
		break;
	}

	if (offset >= CS_CLAIMSET)
		return unit_read_management(unit, offset);
	if (offset >= IDR0 && offset < IDR0 + sizeof(etm->core->idr))
		return etm->core->idr[(offset - IDR0) / 4];
	if (is_id_register(offset))
		return offset == IDR8 ? unit->options.speculation : 0;
	if (etm_find_bank(etm, offset))
		return etm_reg(etm, offset) ^ (unit_junk(&etm->unit) & unstable_bits(etm, offset));

	unit_violation(&etm->unit, VIOLATION_ABSENT, offset);
	return 0;
}

static void write_configuration(struct etm *etm, uint32_t offset, uint32_t value)
{
	if (!etm_find_bank(etm, offset)) {
		unit_violation(&etm->unit, VIOLATION_ABSENT, offset);
	} else if (!is_idle(etm)) {
		unit_violation(&etm->unit, VIOLATION_NOT_IDLE, offset);
	} else {
		store(etm, offset, value);
		etm->junk[offset / 4] = false;
	}
}

static void write_word(struct unit *unit, uint32_t offset, uint32_t value)
{
	struct etm *etm = (struct etm *)unit;

	switch (offset) {
	case CS_LAR:
		management_write(&etm->unit.component, offset, value);
		break;
	case CS_CLAIMSET:
		etm->unit.component.claim |= value & 0xf;
		break;
	case CS_CLAIMCLR:
		etm->unit.component.claim &= ~value;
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

/* The rest are management registers. The claim tags lie among those, but are trace registers. */
static bool is_trace_register(uint32_t offset)
{
	return offset <= CS_CLAIMCLR && (offset < OSLAR || offset > PDSR);
}

static bool admits(struct unit *unit, uint32_t offset)
{
	const struct etm *etm = (struct etm *)unit;

	if (etm_is_ete(etm) || (offset == PDCR && etm->lacks_power_control)) {
		unit_violation(unit, VIOLATION_ABSENT, offset);
		return false;
	}
	/* Some cores answer with an abort. Here it goes ahead, or mainline could not probe. */
	if (etm->os_locked && is_trace_register(offset))
		unit_violation(unit, VIOLATION_OS_LOCKED, offset);
	return true;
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

	pthread_mutex_lock(&etm->unit.lock);
	etm->unit.accesses++;
	decodes = is_system_register(etm, offset, write);
	if (!decodes)
		unit_violation(&etm->unit, VIOLATION_ABSENT, offset);
	pthread_mutex_unlock(&etm->unit.lock);
	return decodes;
}

uint64_t etm_system_read(struct etm *etm, uint32_t offset)
{
	uint64_t value;

	pthread_mutex_lock(&etm->unit.lock);
	etm_check_order(etm, offset, false);
	value = read_word(&etm->unit, offset);
	if (is_wide(etm, offset))
		value |= (uint64_t)read_word(&etm->unit, offset + 4) << 32;
	pthread_mutex_unlock(&etm->unit.lock);
	return value;
}

/* The software lock guards only the memory-mapped way in. */
void etm_system_write(struct etm *etm, uint32_t offset, uint64_t value)
{
	pthread_mutex_lock(&etm->unit.lock);
	etm_check_order(etm, offset, true);
	write_word(&etm->unit, offset, value);
	if (is_wide(etm, offset))
		write_word(&etm->unit, offset + 4, value >> 32);
	else if (value >> 32)
		unit_violation(&etm->unit, VIOLATION_RESERVED, offset);
	pthread_mutex_unlock(&etm->unit.lock);
}

/* A flush of the trace bus does not reach a unit whose trace goes to its own buffer. */
static void flush(struct unit *unit)
{
	struct etm *etm = (struct etm *)unit;

	if (!trbe_is_enabled(etm->trbe))
		encoder_drain(&etm->encoder);
}

static const struct unit_ops etm_ops = {
	.core_names = "a53, a57, minimal, maximal, bare, erratum and ete",
	.set_core = etm_set_core,
	.read = read_word,
	.write = write_word,
	.admits = admits,
	.wipe = wipe,
	.abandon = abandon,
	.flush = flush,
	.print_name = etm_print_name,
	.print_registers = etm_print_registers,
	.reach = etm_reach,
	.take_exception = etm_take_exception,
	.lose_track = etm_lose_track,
};

struct etm *etm_create(const char *core, struct atb_port out)
{
	struct etm *etm = component_alloc(sizeof(*etm));

	etm->encoder.fifo.out = out;
	unit_init(&etm->unit, &etm_ops, core);
	return etm;
}

struct etm *board_etm(unsigned int cpu)
{
	struct unit *unit = board_unit(cpu);

	return unit && unit->ops == &etm_ops ? (struct etm *)unit : NULL;
}
