// SPDX-License-Identifier: GPL-2.0
/* The other end of hooks.patch: tells each CPU's ETM what that CPU does. */
#include "qemu/osdep.h"

#include "hooks.h"
#include "registers.h"

#include "exec/exec-all.h"
#include "exec/helper-proto.h"
#include "target/arm/internals.h"
#include "tcg/tcg-op.h"

#define TSB_CSYNC 0xd503225f
#define OS_LOCKED (1 << 1)

union stored_instruction {
	struct cpu_instruction instruction;
	uint64_t word;
};

static uint64_t pc_of(CPUARMState *env)
{
	return is_a64(env) ? env->pc : env->regs[15];
}

static struct cpu_context context_of(CPUARMState *env)
{
	return (struct cpu_context){
		.id = env->cp15.contextidr_el[1],
		.vmid = env->cp15.contextidr_el[2],
		.el = arm_current_el(env),
		.in_host = arm_current_el(env) == 2 || (env->cp15.hcr_el2 & HCR_TGE),
		.set = is_a64(env) ? SET_A64 :
		       env->thumb  ? SET_T32 :
				     SET_A32,
	};
}

/* Returns the label that ends what is skipped. */
static TCGLabel *skip_unless_watched(void)
{
	TCGLabel *unwatched = gen_new_label();
	TCGv_ptr flag = tcg_temp_new_ptr();
	TCGv_i32 watching = tcg_temp_new_i32();

	tcg_gen_ld_ptr(flag, cpu_env, offsetof(CPUARMState, vboard.watching));
	tcg_gen_ld8u_i32(watching, flag, 0);
	tcg_gen_brcondi_i32(TCG_COND_EQ, watching, 0, unwatched);
	tcg_temp_free_ptr(flag);
	tcg_temp_free_i32(watching);
	return unwatched;
}

/* Most code runs unwatched, so it pays for no call: one test a block, and one store a waypoint. */
void vboard_translate_block(void)
{
	TCGLabel *unwatched = skip_unless_watched();

	gen_helper_vboard_block(cpu_env);
	gen_set_label(unwatched);
}

static void translate_synchronisation(void)
{
	TCGv_ptr flags = tcg_temp_new_ptr();

	/* The CPU points at that flag, and so at all of them. */
	QEMU_BUILD_BUG_ON(offsetof(struct unit_flags, watching));

	tcg_gen_ld_ptr(flags, cpu_env, offsetof(CPUARMState, vboard.watching));
	tcg_gen_st8_i32(tcg_constant_i32(true), flags, offsetof(struct unit_flags, synchronised));
	tcg_temp_free_ptr(flags);
}

static void translate_instruction(struct cpu_instruction instruction)
{
	union stored_instruction stored = { .instruction = instruction };

	if (unit_needs_each_instruction(board_unit(0))) {
		TCGLabel *unwatched = skip_unless_watched();

		gen_helper_vboard_instruction(cpu_env, tcg_constant_i64(stored.word));
		gen_set_label(unwatched);
		return;
	}
	if (synchronises(instruction))
		translate_synchronisation();
	if (is_waypoint(instruction))
		tcg_gen_st_i64(tcg_constant_i64(stored.word), cpu_env,
			       offsetof(CPUARMState, vboard.waypoint));
}

void vboard_translate_a64(uint32_t opcode, uint32_t offset)
{
	translate_instruction((struct cpu_instruction){ opcode, offset, SET_A64, ALWAYS });
	if (opcode == TSB_CSYNC)
		gen_helper_vboard_barrier(cpu_env);
}

void vboard_translate_a32(uint32_t opcode, uint32_t offset)
{
	translate_instruction((struct cpu_instruction){ opcode, offset, SET_A32, opcode >> 28 });
}

void vboard_translate_t32(uint32_t opcode, uint32_t offset, bool in_it_block, int condition)
{
	translate_instruction((struct cpu_instruction){ opcode, offset, SET_T32,
							in_it_block ? condition : ALWAYS });
}

/* One that is left from before the ETM watched does no harm: no block is open then. */
static void report_waypoint(struct unit *unit, CPUARMState *env)
{
	union stored_instruction stored = { .word = env->vboard.waypoint };

	if (stored.word)
		unit_cpu_waypoint(unit, env->vboard.start + stored.instruction.offset,
				  stored.instruction);
	env->vboard.waypoint = 0;
}

void HELPER(vboard_block)(CPUARMState *env)
{
	struct unit *unit = unit_of(env);

	/* This is what keeps the PC up to date at the start of a block. */
	QEMU_BUILD_BUG_ON(!TARGET_TB_PCREL);

	report_waypoint(unit, env);
	env->vboard.start = pc_of(env);
	unit_cpu_reached(unit, pc_of(env), context_of(env));
	vboard_update_interrupt(env);
}

/* Each odd condition is the opposite of the one before. */
static bool passes(const CPUARMState *env, unsigned int condition)
{
	bool zero = !env->ZF, carry = env->CF, negative = env->NF >> 31, overflow = env->VF >> 31;
	const bool results[] = {
		zero,
		carry,
		negative,
		overflow,
		carry && !zero,
		negative == overflow,
		!zero && negative == overflow,
	};

	return condition >= ALWAYS || results[condition / 2] != condition % 2;
}

void HELPER(vboard_instruction)(CPUARMState *env, uint64_t word)
{
	union stored_instruction stored = { .word = word };
	struct cpu_instruction instruction = stored.instruction;

	unit_cpu_instruction(unit_of(env), env->vboard.start + instruction.offset, instruction,
			     passes(env, instruction.condition));
}

void HELPER(vboard_barrier)(CPUARMState *env)
{
	etm_cpu_trace_barrier(etm_of(env));
	vboard_update_interrupt(env);
}

static enum exception_type synchronous_type(uint32_t syndrome)
{
	switch (syn_get_ec(syndrome)) {
	case EC_AA32_SVC:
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
	case EC_AA32_BKPT:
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
	struct unit *unit = unit_of(env);

	unit_flags(unit)->synchronised = true;
	if (!qatomic_read(env->vboard.watching))
		return;

	report_waypoint(unit, env);
	unit_cpu_exception(unit, type_of(cpu), pc_of(env), context_of(env));
	vboard_update_interrupt(env);
}

void vboard_firmware_call(ARMCPU *cpu)
{
	vboard_exception(cpu);
	unit_cpu_vanished(unit_of(&cpu->env));
}

void vboard_cpu_off(ARMCPU *cpu)
{
	unit_cpu_power_down(unit_of(&cpu->env));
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
	if (is_a64(env))
		env->xregs[0] = context_id;
	else
		env->regs[0] = context_id;
	cpu_set_pc(CPU(cpu), entry);
	tlb_flush(CPU(cpu));
	arm_rebuild_hflags(env);
}

bool vboard_cpu_suspend(ARMCPU *cpu, uint64_t entry, uint64_t context_id)
{
	if (!unit_cpu_may_suspend(unit_of(&cpu->env)))
		return false;
	power_down(cpu, entry, context_id);
	return true;
}

void vboard_system_suspend(ARMCPU *cpu, uint64_t entry, uint64_t context_id)
{
	power_down(cpu, entry, context_id);
	board_sleep();
}
