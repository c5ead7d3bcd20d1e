/* SPDX-License-Identifier: GPL-2.0 */
/* The trace unit's system registers, as QEMU's CPUs get them. */
#ifndef VBOARD_REGISTERS_H
#define VBOARD_REGISTERS_H

#include "target/arm/cpu.h"

#include "../model/model.h"

static inline struct unit *unit_of(CPUARMState *env)
{
	return board_unit(env_cpu(env)->cpu_index);
}

/* NULL on an Armv7 board. */
static inline struct etm *etm_of(CPUARMState *env)
{
	return board_etm(env_cpu(env)->cpu_index);
}

/* Gives @cpu the trace system registers that its part of the model has. */
void vboard_define_registers(struct ArchCPU *cpu);
/* Call after whatever may have filled the trace buffer or changed its status. */
void vboard_update_interrupt(CPUARMState *env);

#endif
