// SPDX-License-Identifier: GPL-2.0
/* The other end of hooks.patch: tells each CPU's ETM what that CPU does. */
#include "qemu/osdep.h"

#include "hooks.h"
#include "registers.h"

#include "exec/exec-all.h"
#include "exec/helper-proto.h"
#include "target/arm/internals.h"

#include "../model/model.h"

#define TSB_CSYNC 0xd503225f
#define OS_LOCKED (1 << 1)

/* NULL unless this CPU has an ETM that wants to hear. */
static struct etm *listener(CPUARMState *env)
{
	struct etm *etm = board_etm(env_cpu(env)->cpu_index);

	return etm && etm_is_watching(etm) ? etm : NULL;
}

static struct cpu_context context_of(CPUARMState *env)
{
	return (struct cpu_context){
		.id = env->cp15.contextidr_el[1],
		.vmid = env->cp15.contextidr_el[2],
		.el = arm_current_el(env),
		.in_host = arm_current_el(env) == 2 || (env->cp15.hcr_el2 & HCR_TGE),
	};
}

/* The trace barrier is no waypoint, but the model must hear of it too. */
bool vboard_is_waypoint(uint32_t insn)
{
	return a64_is_waypoint(insn) || insn == TSB_CSYNC;
}

void HELPER(vboard_block)(CPUARMState *env, uint64_t pc)
{
	struct etm *etm = listener(env);

	if (!etm)
		return;
	etm_cpu_reached(etm, pc, context_of(env));
	vboard_update_interrupt(env);
}

void HELPER(vboard_waypoint)(CPUARMState *env, uint64_t pc, uint32_t insn)
{
	struct etm *etm = listener(env);

	if (!etm)
		return;
	if (insn == TSB_CSYNC) {
		etm_cpu_trace_barrier(etm);
		vboard_update_interrupt(env);
	} else {
		etm_cpu_waypoint(etm, pc, insn);
	}
}

static enum exception_type synchronous_type(uint32_t syndrome)
{
	switch (syn_get_ec(syndrome)) {
	case EC_AA64_SVC:
	case EC_AA64_HVC:
	case EC_AA64_SMC:
		return EXCEPTION_CALL;
	case EC_INSNABORT:
	case EC_INSNABORT_SAME_EL:
		return EXCEPTION_INST_FAULT;
	case EC_DATAABORT:
	case EC_DATAABORT_SAME_EL:
		return EXCEPTION_DATA_FAULT;
	case EC_PCALIGNMENT:
	case EC_SPALIGNMENT:
		return EXCEPTION_ALIGNMENT;
	case EC_WATCHPOINT:
	case EC_WATCHPOINT_SAME_EL:
		return EXCEPTION_DATA_DEBUG;
	case EC_BREAKPOINT:
	case EC_BREAKPOINT_SAME_EL:
	case EC_SOFTWARESTEP:
	case EC_SOFTWARESTEP_SAME_EL:
	case EC_AA64_BKPT:
		return EXCEPTION_INST_DEBUG;
	default:
		return EXCEPTION_TRAP;
	}
}

static enum exception_type type_of(ARMCPU *cpu)
{
	switch (CPU(cpu)->exception_index) {
	case EXCP_IRQ:
	case EXCP_VIRQ:
		return EXCEPTION_IRQ;
	case EXCP_FIQ:
	case EXCP_VFIQ:
		return EXCEPTION_FIQ;
	case EXCP_VSERR:
		return EXCEPTION_SYSTEM_ERROR;
	default:
		return synchronous_type(cpu->env.exception.syndrome);
	}
}

void vboard_exception(ARMCPU *cpu)
{
	CPUARMState *env = &cpu->env;
	struct etm *etm = listener(env);

	if (!etm)
		return;
	if (is_a64(env))
		etm_cpu_exception(etm, type_of(cpu), env->pc, context_of(env));
	else
		etm_cpu_vanished(etm);
	vboard_update_interrupt(env);
}

void vboard_firmware_call(ARMCPU *cpu)
{
	struct etm *etm = listener(&cpu->env);

	vboard_exception(cpu);
	if (etm)
		etm_cpu_vanished(etm);
}

void vboard_cpu_off(ARMCPU *cpu)
{
	struct etm *etm = board_etm(CPU(cpu)->cpu_index);

	if (!etm)
		return;
	etm_cpu_power_down(etm);
	vboard_update_interrupt(&cpu->env);
}

static void power_down(ARMCPU *cpu, uint64_t entry, uint64_t context_id)
{
	CPUARMState *env = &cpu->env;

	vboard_cpu_off(cpu);

	/* PSCI's entry state: MMU and caches off, interrupts masked. */
	env->cp15.sctlr_el[arm_current_el(env)] &= ~(SCTLR_M | SCTLR_C | SCTLR_I);
	env->cp15.oslsr_el1 |= OS_LOCKED;
	env->daif = PSTATE_DAIF;
	env->xregs[0] = context_id;
	env->pc = entry;
	tlb_flush(CPU(cpu));
	arm_rebuild_hflags(env);
}

bool vboard_cpu_suspend(ARMCPU *cpu, uint64_t entry, uint64_t context_id)
{
	struct etm *etm = board_etm(CPU(cpu)->cpu_index);

	if (etm && !etm_cpu_may_suspend(etm))
		return false;
	power_down(cpu, entry, context_id);
	return true;
}

void vboard_system_suspend(ARMCPU *cpu, uint64_t entry, uint64_t context_id)
{
	power_down(cpu, entry, context_id);
	board_sleep();
}
