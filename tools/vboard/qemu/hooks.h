/* SPDX-License-Identifier: GPL-2.0 */
/* What hooks.patch calls. */
#ifndef VBOARD_HOOKS_H
#define VBOARD_HOOKS_H

#include "target/arm/cpu.h"
#include "target/arm/cpregs.h"

#define VBOARD_PSCI_SYSTEM_SUSPEND 0xc400000e

void vboard_translate_block(void);
/* @offset is from the start of the translation block. */
void vboard_translate_a64(uint32_t opcode, uint32_t offset);
void vboard_translate_a32(uint32_t opcode, uint32_t offset);
void vboard_translate_t32(uint32_t opcode, uint32_t offset, bool in_it_block, int condition);

unsigned int vboard_icache_invalidations(void);
/* As tb_link_page(), for a block whose translation began at that count of invalidations. */
TranslationBlock *vboard_link_block(TranslationBlock *block, unsigned int invalidations_before);
void vboard_icache_invalidate(CPUARMState *env, const ARMCPRegInfo *reg, uint64_t address);

void vboard_exception(ARMCPU *cpu);
void vboard_firmware_call(ARMCPU *cpu);
void vboard_cpu_off(ARMCPU *cpu);

/* Returns false if the firmware refuses; otherwise the CPU will wake at @entry. */
bool vboard_cpu_suspend(ARMCPU *cpu, uint64_t entry, uint64_t context_id);
void vboard_system_suspend(ARMCPU *cpu, uint64_t entry, uint64_t context_id);

#endif
