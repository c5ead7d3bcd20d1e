// SPDX-License-Identifier: GPL-2.0
/* The steps by which an ETMv4 or an ETE is started and stopped. */
#include <asm/sysreg.h>

#include "../hw.h"

#define STATR_IDLE	 BIT(0)
#define STATR_PMSTABLE	 BIT(1)
#define EVENTCTL1R_OE	 BIT(13)
#define RSR_TRACE_ACTIVE BIT(12)
#define OSLSR_OSLM_CPU	 BIT(4)

#define TRFCR_USER	     BIT(0)
#define TRFCR_KERNEL	     BIT(1)
#define TRFCR_CONTEXTIDR_EL2 BIT(3)
#define TRFCR_VIRTUAL_TIME   BIT(5)

#define HIP08_COMMIT_REGISTER sys_reg(3, 1, 15, 2, 5)
#define HIP08_COMMIT_SPEED    GENMASK(13, 12)

/*
 * Power-up sets both locks. The software lock drops writes, and under the OS lock some cores
 * answer any memory-mapped access to a trace register, the claim tags included, with an abort.
 * Accesses to one device stay in order, so the software lock needs no barrier of its own.
 */
void etmx_hw_unlock(struct etmx_unit *unit)
{
	if (unit->access.io_mem)
		etmx_write(unit, ETMX_LAR, CORESIGHT_UNLOCK);
	if (unit->os_lock_model == OSLSR_OSLM_OWN)
		etmx_write(unit, ETMX_OSLAR, 0);
	else if (unit->os_lock_model == OSLSR_OSLM_CPU)
		write_sysreg(0, oslar_el1);
	isb();
}

/* At EL2, this name reaches TRFCR_EL2. It takes effect at the next ISB. */
static void allow_trace(struct etmx_unit *unit, bool allow)
{
	u64 trfcr = TRFCR_VIRTUAL_TIME;

	if (!unit->family.has_trfcr)
		return;
	if (unit->caps.kernel_el == 2)
		trfcr |= TRFCR_CONTEXTIDR_EL2;
	if (allow && !unit->run.prohibits_user)
		trfcr |= TRFCR_USER;
	if (allow && !unit->run.prohibits_kernel)
		trfcr |= TRFCR_KERNEL;
	write_sysreg_s(trfcr, SYS_TRFCR_EL1);
}

void etmx_hw_synchronise_trace(struct etmx_unit *unit)
{
	allow_trace(unit, false);
	dsb(sy);
	isb();
	tsb_csync();
}

static void throttle_commit(struct etmx_unit *unit, bool slow)
{
	if (unit->family.throttles_commit)
		sysreg_clear_set_s(HIP08_COMMIT_REGISTER, HIP08_COMMIT_SPEED,
				   FIELD_PREP(HIP08_COMMIT_SPEED, slow));
}

static void request_power(struct etmx_unit *unit, bool keep)
{
	if (unit->access.io_mem && !unit->family.skip_power_up)
		etmx_write(unit, ETMX_PDCR, keep ? PDCR_PU : 0);
}

int etmx_hw_disable(struct etmx_unit *unit)
{
	etmx_write(unit, TRCPRGCTLR, 0);
	return etmx_hw_wait(unit, TRCSTATR, STATR_IDLE | STATR_PMSTABLE,
			    STATR_IDLE | STATR_PMSTABLE);
}

static void write_64(struct etmx_unit *unit, unsigned int offset, u64 value)
{
	if (unit->access.io_mem)
		writeq_relaxed(value, unit->access.base + offset);
	else
		unit->access.write(value, offset, true, true);
}

static void program(struct etmx_unit *unit)
{
	bool is_ete = etm4_is_ete(&unit->caps);
	enum etmx_reg reg;

	etmx_for_each_reg(reg, etmx_hw_wanted(unit)) {
		u64 value = etmx_hw_value(&unit->run, reg);

		/* Such a unit sends nothing to the trace bus unless it is told to. */
		if (reg == TRCEVENTCTL1R && is_ete && (unit->caps.idr[5] & IDR5_ETE_OE))
			value |= EVENTCTL1R_OE;
		if (etmx_bank_of(reg)->size == sizeof(u64))
			write_64(unit, etmx_reg_offset(reg), value);
		else
			etmx_write(unit, etmx_reg_offset(reg), value);
	}
	etmx_write(unit, TRCTRACEIDR, unit->run.trace_id);
	if (is_ete)
		etmx_write(unit, TRCRSR, RSR_TRACE_ACTIVE);
}

int etmx_hw_enable(struct etmx_unit *unit)
{
	program(unit);
	request_power(unit, true);
	throttle_commit(unit, true);
	allow_trace(unit, true);
	etmx_hw_synchronise(unit);
	etmx_write(unit, TRCPRGCTLR, 1);
	return etmx_hw_wait(unit, TRCSTATR, STATR_IDLE, 0);
}

void etmx_hw_release(struct etmx_unit *unit, bool is_idle)
{
	throttle_commit(unit, false);
	request_power(unit, false);
}

void etmx_hw_restore_cpu(struct etmx_unit *unit)
{
	throttle_commit(unit, true);
	allow_trace(unit, true);
	isb();
}

/* Where the kernel has a TRFCR, that decides in its place. */
bool etmx_hw_needs_authentication(const struct etmx_unit *unit)
{
	return !unit->family.has_trfcr;
}
