// SPDX-License-Identifier: GPL-2.0
/*
 * The trace system registers, and the trace buffer's interrupt. CPUs share translated
 * code, and with it each ARMCPRegInfo, so only @env says whose register is meant.
 */
#include "qemu/osdep.h"

#include "registers.h"

#include "hw/arm/virt.h"
#include "hw/irq.h"
#include "qemu/main-loop.h"
#include "target/arm/cpregs.h"
#include "target/arm/internals.h"

/* The GIC's inputs are the virt machine's shared interrupts, then 32 for each CPU. */
#define SHARED_INTERRUPTS 256
#define TRBE_INTERRUPT	  (16 + 6)

/* Not from inside the model: QEMU's lock is taken before an ETM's. */
void vboard_update_interrupt(CPUARMState *env)
{
	static bool raised[BOARD_MAX_CPUS];
	int cpu = env_cpu(env)->cpu_index;
	bool locked;

	if (!etm_of(env) || raised[cpu] == etm_cpu_is_interrupted(etm_of(env)))
		return;

	raised[cpu] = !raised[cpu];
	locked = qemu_mutex_iothread_locked();
	if (!locked)
		qemu_mutex_lock_iothread();
	qemu_set_irq(qdev_get_gpio_in(VIRT_MACHINE(current_machine)->gic,
				      SHARED_INTERRUPTS + 32 * cpu + TRBE_INTERRUPT),
		     raised[cpu]);
	if (!locked)
		qemu_mutex_unlock_iothread();
}

bool host_translate(unsigned int cpu, uint64_t *address)
{
	CPUARMState *env = &ARM_CPU(qemu_get_cpu(cpu))->env;
	ARMMMUIdx kernel = env->cp15.hcr_el2 & HCR_E2H ? ARMMMUIdx_E20_2 : ARMMMUIdx_E10_1;
	GetPhysAddrResult result = {};
	ARMMMUFaultInfo fault = {};

	if (get_phys_addr(env, *address, MMU_DATA_STORE, kernel, &result, &fault))
		return false;
	*address = result.f.phys_addr;
	return true;
}

static uint32_t offset_of(const ARMCPRegInfo *info)
{
	return 4 * (info->crn << 7 | info->opc2 << 4 | info->crm);
}

static CPAccessResult system_access(CPUARMState *env, const ARMCPRegInfo *info, bool read)
{
	if (etm_system_decodes(etm_of(env), offset_of(info), !read))
		return CP_ACCESS_OK;
	return CP_ACCESS_TRAP_UNCATEGORIZED;
}

static uint64_t system_read(CPUARMState *env, const ARMCPRegInfo *info)
{
	return etm_system_read(etm_of(env), offset_of(info));
}

static void system_write(CPUARMState *env, const ARMCPRegInfo *info, uint64_t value)
{
	etm_system_write(etm_of(env), offset_of(info), value);
	vboard_update_interrupt(env);
}

static enum cpu_register register_of(CPUARMState *env, const ARMCPRegInfo *info)
{
	enum cpu_register reg = (uintptr_t)info->opaque;

	/* A kernel at EL2 reaches its own TRFCR by the name of EL1's. */
	if (reg == TRFCR_EL1 && info->opc1 == 0 && arm_current_el(env) == 2 &&
	    (env->cp15.hcr_el2 & HCR_E2H))
		return TRFCR_EL2;
	return reg;
}

static uint64_t own_read(CPUARMState *env, const ARMCPRegInfo *info)
{
	return etm_cpu_read(etm_of(env), register_of(env, info));
}

static void own_write(CPUARMState *env, const ARMCPRegInfo *info, uint64_t value)
{
	etm_cpu_write(etm_of(env), register_of(env, info), value);
	vboard_update_interrupt(env);
}

static void os_lock_write(CPUARMState *env, const ARMCPRegInfo *info, uint64_t value)
{
	env->cp15.oslsr_el1 = deposit32(env->cp15.oslsr_el1, 1, 1, value);
	etm_cpu_os_lock(etm_of(env), value & 1);
	vboard_update_interrupt(env);
}

static void define_unit(ARMCPU *cpu)
{
	ARMCPRegInfo info = {
		.name = "TRC",
		.state = ARM_CP_STATE_AA64,
		.opc0 = 2,
		.opc1 = 1,
		.crm = CP_ANY,
		.opc2 = CP_ANY,
		.access = PL1_RW,
		.type = ARM_CP_NO_RAW,
		.accessfn = system_access,
		.readfn = system_read,
		.writefn = system_write,
	};

	for (info.crn = 0; info.crn < 8; info.crn++)
		define_one_arm_cp_reg(cpu, &info);
}

static void define_own(ARMCPU *cpu, enum cpu_register reg, CPAccessRights access, uint8_t opc1,
		       uint8_t crn, uint8_t crm, uint8_t opc2)
{
	const ARMCPRegInfo info = {
		.name = "TRACE",
		.state = ARM_CP_STATE_AA64,
		.opc0 = 3,
		.opc1 = opc1,
		.crn = crn,
		.crm = crm,
		.opc2 = opc2,
		.access = access,
		.type = ARM_CP_NO_RAW,
		.opaque = (void *)(uintptr_t)reg, /* NOLINT(performance-no-int-to-ptr) */
		.readfn = own_read,
		.writefn = own_write,
	};

	define_one_arm_cp_reg(cpu, &info);
}

/* One of QEMU's own registers, to be amended before any code is translated. */
static ARMCPRegInfo *existing(ARMCPU *cpu, uint8_t opc0, uint8_t crn, uint8_t crm, uint8_t opc2)
{
	return (ARMCPRegInfo *)get_arm_cp_reginfo(cpu->cp_regs,
						  ENCODE_AA64_CP_REG(CP_REG_ARM64_SYSREG_CP, crn,
								     crm, opc0, 0, opc2));
}

void vboard_define_registers(ARMCPU *cpu)
{
	struct etm *etm = etm_of(&cpu->env);
	ARMCPRegInfo *debug_features;

	if (!etm || !etm_has_system_registers(etm))
		return;

	debug_features = existing(cpu, 3, 0, 5, 0);
	debug_features->resetvalue |= 1ULL << R_ID_AA64DFR0_TRACEVER_SHIFT |
				      1ULL << R_ID_AA64DFR0_TRACEFILT_SHIFT;
	existing(cpu, 2, 1, 0, 4)->writefn = os_lock_write;
	define_unit(cpu);
	define_own(cpu, TRFCR_EL1, PL1_RW, 0, 1, 2, 1);
	define_own(cpu, TRFCR_EL2, PL2_RW, 4, 1, 2, 1);
	define_own(cpu, TRFCR_EL1, PL2_RW, 5, 1, 2, 1);
	if (!etm_has_trace_buffer(etm))
		return;

	debug_features->resetvalue |= 1ULL << R_ID_AA64DFR0_TRACEBUFFER_SHIFT;
	for (enum cpu_register reg = TRBLIMITR; reg <= TRBMAR; reg++)
		define_own(cpu, reg, PL1_RW, 0, 9, 11, reg - TRBLIMITR);
	define_own(cpu, TRBTRG, PL1_RW, 0, 9, 11, 6);
	define_own(cpu, TRBIDR, PL1_R, 0, 9, 11, 7);
}
