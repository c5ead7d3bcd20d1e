// SPDX-License-Identifier: GPL-2.0
/* The CPU's own part in tracing: TRFCR, its OS lock, and the way to its trace buffer. */
#include "etm.h"

enum { FILTER_EL0, FILTER_OWN_LEVEL, FILTER_CONTEXT_EL2 = 3 };

/* Without a choice in TRFCR, timestamps come from a clock that software cannot read. */
#define TRACE_CLOCK_LEAD (UINT64_C(1) << 48)

bool etm_has_system_registers(const struct etm *etm)
{
	return etm->has_system_registers;
}

bool etm_has_trace_buffer(const struct etm *etm)
{
	return etm->trbe;
}

bool etm_trace_allowed(const struct etm *etm, struct cpu_context context)
{
	return !etm->has_system_registers ||
	       bit(etm->trfcr_in_force[context.in_host ? TRFCR_EL2 : TRFCR_EL1],
		   context.el ? FILTER_OWN_LEVEL : FILTER_EL0);
}

bool etm_sees_vmid(const struct etm *etm)
{
	return !etm_is_ete(etm) || bit(etm->trfcr_in_force[TRFCR_EL2], FILTER_CONTEXT_EL2);
}

uint64_t etm_timestamp(const struct etm *etm)
{
	bool chosen = bits(etm->trfcr_in_force[TRFCR_EL1] | etm->trfcr_in_force[TRFCR_EL2], 6, 5);

	return unit_timestamp(&etm->unit) +
	       (etm->has_system_registers && !chosen ? TRACE_CLOCK_LEAD : 0);
}

uint64_t etm_cpu_register(const struct etm *etm, enum cpu_register reg)
{
	return reg <= TRFCR_EL2 ? etm->trfcr[reg] : trbe_read(etm->trbe, reg);
}

uint64_t etm_cpu_read(struct etm *etm, enum cpu_register reg)
{
	uint64_t value;

	pthread_mutex_lock(&etm->unit.lock);
	value = etm_cpu_register(etm, reg);
	pthread_mutex_unlock(&etm->unit.lock);
	return value;
}

static void write_filter(struct etm *etm, enum cpu_register reg, uint64_t value)
{
	uint64_t implemented = reg == TRFCR_EL2 ? 0x6b : 0x63;

	if (value & ~implemented)
		unit_violation(&etm->unit, VIOLATION_RESERVED, CPU_REGISTER_OFFSET + reg);
	etm_follow_synchronisation(etm);
	etm->trfcr[reg] = value & implemented;
	if (!etm->unit.options.late_writes)
		etm->trfcr_in_force[reg] = etm->trfcr[reg];
}

void etm_cpu_write(struct etm *etm, enum cpu_register reg, uint64_t value)
{
	pthread_mutex_lock(&etm->unit.lock);
	if (reg <= TRFCR_EL2)
		write_filter(etm, reg, value);
	else
		trbe_write(etm->trbe, reg, value);
	pthread_mutex_unlock(&etm->unit.lock);
}

void etm_cpu_os_lock(struct etm *etm, bool locked)
{
	pthread_mutex_lock(&etm->unit.lock);
	if (etm_is_ete(etm))
		etm_set_os_lock(etm, locked);
	pthread_mutex_unlock(&etm->unit.lock);
}

void etm_cpu_trace_barrier(struct etm *etm)
{
	pthread_mutex_lock(&etm->unit.lock);
	if (etm->has_system_registers)
		encoder_drain(&etm->encoder);
	pthread_mutex_unlock(&etm->unit.lock);
}

bool etm_cpu_is_interrupted(const struct etm *etm)
{
	return trbe_interrupts(etm->trbe);
}
