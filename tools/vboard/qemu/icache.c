// SPDX-License-Identifier: GPL-2.0
/*
 * Makes IC IVAU discard translations. QEMU 7.2 discards them just before a store to their code,
 * so another CPU can translate the old code again, and then all CPUs run it for good. A static
 * key that is half switched in this way crashes the kernel.
 */
#include "qemu/osdep.h"

#include "hooks.h"

#include "accel/tcg/internal.h"
#include "exec/exec-all.h"
#include "exec/ram_addr.h"

/* Held so that an invalidation comes wholly before or wholly after a block is linked. */
static GMutex lock;
static unsigned int invalidations;

unsigned int vboard_icache_invalidations(void)
{
	return qatomic_load_acquire(&invalidations);
}

TranslationBlock *vboard_link_block(TranslationBlock *block, unsigned int invalidations_before)
{
	g_mutex_lock(&lock);
	/* Its code may have changed meanwhile, so only the CPU that translated it runs it, once. */
	if (invalidations != invalidations_before)
		block->cflags |= CF_INVALID;
	else
		block = tb_link_page(block, tb_page_addr0(block), tb_page_addr1(block));
	g_mutex_unlock(&lock);
	return block;
}

void vboard_icache_invalidate(CPUARMState *env, const ARMCPRegInfo *reg, uint64_t address)
{
	uint64_t line_size = 4 << FIELD_EX64(env_archcpu(env)->ctr, CTR_EL0, IMINLINE);
	void *line = tlb_vaddr_to_host(env, address & -line_size, MMU_DATA_LOAD,
				       cpu_mmu_index(env, false));
	ram_addr_t start = line ? qemu_ram_addr_from_host(line) : RAM_ADDR_INVALID;

	if (start == RAM_ADDR_INVALID)
		return;
	g_mutex_lock(&lock);
	qatomic_inc(&invalidations);
	tb_invalidate_phys_range(start, start + line_size);
	g_mutex_unlock(&lock);
}
