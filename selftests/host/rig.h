/* SPDX-License-Identifier: GPL-2.0 */
/* The hardware model on its own, with the test playing both the driver and the CPU. */
#ifndef SELFTESTS_RIG_H
#define SELFTESTS_RIG_H

#include "etm4/arch/image.h"
#include "lib/shell.h"
#include "model/model.h"

#define INSN_ISB  0xd5033fdf
#define INSN_RET  0xd65f03c0
#define INSN_ERET 0xd69f03e0

enum block { FUNNEL = 0, ETF = 0x1000, REPLICATOR = 0x2000, ETR = 0x3000, ETM = 0x10000 };

/* A board with one CPU, which is made a @core. An ETMv4 is left unlocked. Returns what that can do. */
struct etmx_caps rig_create(const char *core);
/* As the guest's vboard-* commands: "violations 0". */
const char *rig_ask(const char *command);
void rig_unlock(enum block block);
void rig_write(u32 address, u32 value);
u32 rig_read(u32 address);
/* Writes the registers that @used says are needed, and enables the unit. */
void rig_enable(const struct etmx_image *image, const struct etmx_resources *used);
/* CPU 0 runs @count blocks in @context, each ending in @waypoint. */
void rig_run(unsigned int count, u32 waypoint, struct cpu_context context);

/* How many bytes an ETR or TRBE has written, and the first of them. */
extern size_t rig_dma_bytes;
extern u8 rig_dma[256];
/* Virtual addresses from here on have no translation. */
#define RIG_UNMAPPED 0x80000000

#endif
