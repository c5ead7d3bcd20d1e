// SPDX-License-Identifier: GPL-2.0
/* The programmer's view of a PTM or an ETMv3.5: register access, locks and the programming bit. */
#include "etm3.h"

#define OS_LOCK_KEY	    0xc5acce55
#define OS_LOCK_PRESENT	    0x8
#define PROGRAMMING	    (1U << CR_PROGRAMMING)
#define COUNTS_ON_ITS_EVENT (1U << 17)

static void wipe(struct unit *unit)
{
	struct etm3 *etm = (struct etm3 *)unit;

	for (uint32_t offset = 0; offset < ETM3_REGISTERS_END; offset += 4) {
		bool unknown = offset != ETMCR && offset != ETMAUXCR;

		etm->regs[offset / 4] = unknown ? unit_junk(unit) & etm3_bits_of(etm, offset) : 0;
		etm->junk[offset / 4] = unknown;
		etm->written[offset / 4] = false;
	}
	etm->regs[ETMCR / 4] = PROGRAMMING | 1 << CR_POWER_DOWN;
	etm->power_request = 0;
	etm->os_locked = etm->core->has_os_lock;
	etm->lost_power = true;
	etm->draining = false;
	etm->encoder = (struct etm3_encoder){ .fifo.out = etm->encoder.fifo.out };
}

static void update_running(struct etm3 *etm)
{
	bool run = !etm3_configured(etm, CR_PROGRAMMING) && !etm3_configured(etm, CR_POWER_DOWN) &&
		   !etm->os_locked;

	if (run && !etm->unit.running) {
		if (etm->draining)
			unit_violation(&etm->unit, VIOLATION_NOT_IDLE, ETMCR);
		etm3_check_programming(etm);
		etm3_trace_start(etm);
	} else if (!run && etm->unit.running) {
		etm3_trace_stop(etm);
		etm->draining = true;
	}
	unit_set_running(&etm->unit, run);
}

static void abandon(struct unit *unit)
{
	struct etm3 *etm = (struct etm3 *)unit;

	unit->component.claim |= CLAIM_SELF_HOSTED;
	etm->regs[ETMCR / 4] &= ~(PROGRAMMING | 1 << CR_POWER_DOWN);
	etm->os_locked = false;
	update_running(etm);
}

static bool is_idle(const struct etm3 *etm)
{
	return (etm3_configured(etm, CR_PROGRAMMING) || etm->os_locked) && !etm->draining &&
	       !etm->unit.options.never_idle;
}

static bool is_in(uint32_t offset, uint32_t first, unsigned int count)
{
	return offset - first < 4 * count;
}

/* A stopped unit becomes idle only when polled: software that does not wait is caught. */
static uint32_t read_status(struct etm3 *etm)
{
	etm->draining = false;
	return etm3_reg(etm, ETMSR) | is_idle(etm) << SR_IDLE;
}

static uint32_t read_power_status(struct etm3 *etm)
{
	uint32_t status = etm->os_locked << 5 | etm->lost_power << 1 | 1;

	if (!etm->unit.component.locked)
		etm->lost_power = false;
	return etm->core->has_os_lock ? status : 1;
}

static uint32_t read_configuration(struct etm3 *etm, uint32_t offset)
{
	bool is_live = offset == ETMSQR || is_in(offset, ETMCNTVR, ETM3_COUNTERS);

	if (!etm3_find_bank(etm, offset)) {
		unit_violation(&etm->unit, VIOLATION_ABSENT, offset);
		return 0;
	}
	if (is_in(offset, ETMCNTENR, ETM3_COUNTERS))
		return etm3_reg(etm, offset) | COUNTS_ON_ITS_EVENT;
	if (is_live && (etm->unit.running || etm->draining))
		return unit_junk(&etm->unit) & etm3_bits_of(etm, offset);
	return etm3_reg(etm, offset);
}

static uint32_t read_word(struct unit *unit, uint32_t offset)
{
	struct etm3 *etm = (struct etm3 *)unit;

	switch (offset) {
	case ETMCCR:
		return etm->core->ccr;
	case ETMIDR:
		return etm->core->idr;
	case ETMCCER:
		return etm->core->ccer;
	case ETMSCR:
		return 0;
	case ETMSR:
		return read_status(etm);
	case ETMOSLSR:
		return etm->core->has_os_lock ? OS_LOCK_PRESENT | etm->os_locked << 1 : 0;
	case ETMPDCR:
		return etm->power_request;
	case ETMPDSR:
		return read_power_status(etm);
	default:
		return offset >= CS_CLAIMSET ? unit_read_management(unit, offset) :
					       read_configuration(etm, offset);
	}
}

static void store(struct etm3 *etm, uint32_t offset, uint32_t value, bool by_software)
{
	etm->regs[offset / 4] = value & etm3_bits_of(etm, offset);
	etm->junk[offset / 4] = false;
	etm->written[offset / 4] = by_software;
}

/* What software has not written meanwhile starts afresh. */
static void end_programming(struct etm3 *etm)
{
	for (uint32_t at = 0; at < 4 * ETM3_COUNTERS; at += 4)
		if (!etm->written[(ETMCNTVR + at) / 4])
			store(etm, ETMCNTVR + at, etm3_reg(etm, ETMCNTRLDVR + at), false);
	if (!etm->written[ETMSQR / 4])
		store(etm, ETMSQR, 0, false);
	if (!etm->written[ETMSR / 4])
		store(etm, ETMSR, 0, false);
	memset(etm->written, 0, sizeof(etm->written));
}

static void write_control(struct etm3 *etm, uint32_t value)
{
	uint32_t changed = (value & etm3_bits_of(etm, ETMCR)) ^ etm3_reg(etm, ETMCR);

	if (changed & ~PROGRAMMING && !is_idle(etm)) {
		unit_violation(&etm->unit, VIOLATION_NOT_IDLE, ETMCR);
		changed &= PROGRAMMING;
	}
	etm->regs[ETMCR / 4] ^= changed;
	if (changed & PROGRAMMING && !(value & PROGRAMMING))
		end_programming(etm);
	update_running(etm);
}

/* Some writes undo live state, which must therefore be written after them. */
static void write_configuration(struct etm3 *etm, uint32_t offset, uint32_t value)
{
	store(etm, offset, value, true);
	if (is_in(offset, ETMCNTRLDVR, ETM3_COUNTERS))
		store(etm, offset - ETMCNTRLDVR + ETMCNTVR, value, false);
	else if (offset >= ETMSQ12EVR && offset <= ETMSQ13EVR)
		store(etm, ETMSQR, 0, false);
	else if (offset == ETMTRIGGER)
		etm->regs[ETMSR / 4] &= ~(1 << SR_TRIGGERED);
	else if (offset == ETMTSSCR)
		etm->regs[ETMSR / 4] &= ~(1 << SR_STARTED);
}

static void write_word(struct unit *unit, uint32_t offset, uint32_t value)
{
	struct etm3 *etm = (struct etm3 *)unit;

	if (offset >= CS_CLAIMSET) {
		management_write(&unit->component, offset, value);
	} else if (offset == ETMOSLAR) {
		etm->os_locked = etm->core->has_os_lock && value == OS_LOCK_KEY;
		update_running(etm);
	} else if (offset == ETMPDCR) {
		etm->power_request = value & POWER_REQUEST;
	} else if (offset == ETMCR) {
		write_control(etm, value);
	} else if (!etm3_find_bank(etm, offset)) {
		unit_violation(unit, VIOLATION_ABSENT, offset);
	} else if (etm3_configured(etm, CR_POWER_DOWN) && !etm->os_locked) {
		unit_violation(unit, VIOLATION_UNPOWERED, offset);
	} else if (!is_idle(etm)) {
		unit_violation(unit, VIOLATION_NOT_IDLE, offset);
	} else {
		write_configuration(etm, offset, value);
	}
}

static bool admits(struct unit *unit, uint32_t offset)
{
	if (offset != ETMPDCR || ((struct etm3 *)unit)->core->has_os_lock)
		return true;
	unit_violation(unit, VIOLATION_ABSENT, offset);
	return false;
}

static void flush(struct unit *unit)
{
	etm3_drain(&((struct etm3 *)unit)->encoder);
}

static const struct unit_ops etm3_ops = {
	.core_names = "a15, a9 and a7",
	.set_core = etm3_set_core,
	.read = read_word,
	.write = write_word,
	.admits = admits,
	.wipe = wipe,
	.abandon = abandon,
	.flush = flush,
	.print_name = etm3_print_name,
	.print_registers = etm3_print_registers,
	.reach = etm3_reach,
	.take_exception = etm3_take_exception,
	.lose_track = etm3_lose_track,
	.step = etm3_step,
};

struct unit *etm3_create(const char *core, struct atb_port out)
{
	struct etm3 *etm = component_alloc(sizeof(*etm));

	etm->encoder.fifo.out = out;
	unit_init(&etm->unit, &etm3_ops, core);
	return &etm->unit;
}
