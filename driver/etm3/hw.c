// SPDX-License-Identifier: GPL-2.0
/*
 * The steps by which a PTM or an ETMv3 is started and stopped. They use the programming bit, which
 * every unit has, and never the OS lock, which a Cortex-A9's lacks.
 */
#include "../hw.h"

#define ETMSR_PROGRAMMING BIT(1)
/* PFT 1.0, ETMv3.3 and ETMv3.4. */
#define OSLSR_OSLM_OLD BIT(0)

void etmx_hw_unlock(struct etmx_unit *unit)
{
	etmx_write(unit, ETMX_LAR, CORESIGHT_UNLOCK);
	/* After a power loss, such a unit refuses its trace registers until this has been read. */
	if (unit->os_lock_model == OSLSR_OSLM_OLD)
		etmx_read(unit, ETMX_PDSR);
	if (unit->os_lock_model)
		etmx_write(unit, ETMX_OSLAR, 0);
	isb();
}

bool etmx_hw_needs_authentication(const struct etmx_unit *unit)
{
	return true;
}

/* An ISB is a waypoint, so a PTM has then traced all that came before. */
void etmx_hw_synchronise_trace(struct etmx_unit *unit)
{
	dsb(sy);
	isb();
}

/* The programming bit must be the only one to change, until ETMSR shows it. */
int etmx_hw_disable(struct etmx_unit *unit)
{
	u32 control = etmx_read(unit, ETMCR_AT);

	if (control & ETMCR_POWER_DOWN) {
		control &= ~ETMCR_POWER_DOWN;
		etmx_write(unit, ETMCR_AT, control);
	}
	if (!(control & ETMCR_PROGRAMMING))
		etmx_write(unit, ETMCR_AT, control | ETMCR_PROGRAMMING);
	return etmx_hw_wait(unit, ETMSR_AT, ETMSR_PROGRAMMING, ETMSR_PROGRAMMING);
}

static void request_power(struct etmx_unit *unit, bool keep)
{
	if (unit->os_lock_model == OSLSR_OSLM_OWN)
		etmx_write(unit, ETMX_PDCR, keep ? PDCR_PU : 0);
}

int etmx_hw_enable(struct etmx_unit *unit)
{
	u32 control = unit->run.active.reg[ETMCR] | unit->family.port;
	enum etmx_reg reg;

	etmx_for_each_reg(reg, etmx_hw_wanted(unit))
		etmx_write(unit, etmx_reg_offset(reg),
			   reg == ETMCR ? control | ETMCR_PROGRAMMING :
					  etmx_hw_value(&unit->run, reg));
	etmx_write(unit, ETMTRACEIDR_AT, unit->run.trace_id);
	request_power(unit, true);
	etmx_write(unit, ETMCR_AT, control);
	return etmx_hw_wait(unit, ETMSR_AT, ETMSR_PROGRAMMING, 0);
}

void etmx_hw_release(struct etmx_unit *unit, bool is_idle)
{
	if (is_idle)
		etmx_write(unit, ETMCR_AT,
			   (unit->family.port & ETMCR_PORT) | ETMCR_PROGRAMMING | ETMCR_POWER_DOWN);
	request_power(unit, false);
}

/* All of a run is in the unit. */
void etmx_hw_restore_cpu(struct etmx_unit *unit)
{
}
