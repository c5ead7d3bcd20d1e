/* SPDX-License-Identifier: GPL-2.0 */
/* One ETMv4 or ETE trace unit. */
#ifndef MODEL_ETM_H
#define MODEL_ETM_H

#include "packets.h"
#include "return-stack.h"
#include "trbe.h"
#include "unit.h"

enum etm_offset {
	PRGCTLR = 0x004,
	STATR = 0x00c,
	CONFIGR = 0x010,
	AUXCTLR = 0x018,
	EVENTCTL0R = 0x020,
	EVENTCTL1R = 0x024,
	RSR = 0x028,
	STALLCTLR = 0x02c,
	TSCTLR = 0x030,
	SYNCPR = 0x034,
	CCCTLR = 0x038,
	BBCTLR = 0x03c,
	TRACEIDR = 0x040,
	QCTLR = 0x044,
	VICTLR = 0x080,
	VIIECTLR = 0x084,
	VISSCTLR = 0x088,
	VIPCSSCTLR = 0x08c,
	SEQEVR = 0x100,
	SEQRSTEVR = 0x118,
	SEQSTR = 0x11c,
	EXTINSELR = 0x120,
	CNTRLDVR = 0x140,
	CNTCTLR = 0x150,
	CNTVR = 0x160,
	IDR8 = 0x180,
	IDR0 = 0x1e0,
	RSCTLR = 0x200,
	SSCCR = 0x280,
	SSCSR = 0x2a0,
	SSPCICR = 0x2c0,
	OSLAR = 0x300,
	OSLSR = 0x304,
	PDCR = 0x310,
	PDSR = 0x314,
	ACVR = 0x400,
	ACATR = 0x480,
	CIDCVR = 0x600,
	VMIDCVR = 0x640,
	CIDCCTLR = 0x680,
	VMIDCCTLR = 0x688,
	ETM_REGISTERS_END = 0x690,
	/* Where a violation puts an enum cpu_register. */
	CPU_REGISTER_OFFSET = CS_PAGE,
};

enum config_bit {
	CONFIG_BROADCAST = 3,
	CONFIG_CYCLES = 4,
	CONFIG_CONTEXT_ID = 6,
	CONFIG_VMID = 7,
	CONFIG_TIMESTAMPS = 11,
	CONFIG_RETURN_STACK = 12,
	CONFIG_Q_ELEMENTS = 13,
};

#define VICTLR_STARTED (1U << 9)
#define SSCSR_FIRED    (1U << 31)

enum resource_group {
	GROUP_INPUTS,
	GROUP_PE_COMPARATORS,
	GROUP_COUNTERS_SEQUENCER,
	GROUP_SINGLE_SHOTS,
	GROUP_ADDRESSES,
	GROUP_RANGES,
	GROUP_CONTEXT_IDS,
	GROUP_VMIDS,
	GROUP_COUNT,
};

struct etm_core {
	const char *name;
	uint32_t peripheral_id;
	uint32_t idr[6];
	/* The least cycle threshold, where TRCIDR3 has it wrong. */
	uint32_t least_threshold;
};

/* How many of each resource a core has. */
struct etm_counts {
	unsigned int addresses;
	unsigned int pe_comparators;
	unsigned int selectors;
	unsigned int single_shots;
	unsigned int context_ids;
	unsigned int vmids;
	unsigned int inputs;
	unsigned int states;
	unsigned int counters;
	unsigned int events;
};

/* A run of registers that differ only in their number. */
struct etm_bank {
	const char *name;
	uint16_t offset;
	uint8_t size;
	uint8_t first;
	uint8_t end;
	bool numbered;
	/* The bits that this core implements. */
	uint64_t bits;
};

/* Where the CPU is, and what the decoder has been told of it. */
struct etm_flow {
	bool in_block;
	uint64_t block_start;
	struct cpu_context context;
	bool prohibited;

	bool synced;
	bool traced;
	bool owes_address;
	bool owes_timestamp;
	uint32_t cycles;
	struct return_stack returns;
	/* The ViewInst event in each recent block, the newest in bit 0. */
	uint32_t event_history;
	bool has_history;
	/* It drops trace until its FIFO is empty. */
	bool is_overflowing;
};

/* What the filters and resources made of a block. */
struct etm_verdict {
	bool traced;
	bool timestamp;
	uint8_t events;
};

struct etm {
	struct unit unit;
	const struct etm_core *core;
	struct etm_counts has;
	struct etm_bank banks[40];
	unsigned int bank_count;

	/* How the board has built it in. */
	bool has_system_registers;
	bool lacks_power_control;
	struct trbe *trbe;

	/* As written, and as of the last context synchronisation if writes are late. */
	uint32_t trfcr[TRFCR_EL2 + 1];
	uint32_t trfcr_in_force[TRFCR_EL2 + 1];
	uint32_t regs[ETM_REGISTERS_END / 4];
	bool junk[ETM_REGISTERS_END / 4];
	bool lost_power;
	bool os_locked;
	/* Stopped, but nobody has waited for the idle state yet. */
	bool draining;
	/* The kinds of system register access since the last context synchronisation. */
	unsigned int unsynchronised;

	/* Worked out at enable: which resources something selects, and which registers matter. */
	uint16_t used[GROUP_COUNT];
	uint16_t used_comparators;
	bool has_triggers;
	bool checking;
	bool needed[ETM_REGISTERS_END / 4];
	uint32_t at_enable[ETM_REGISTERS_END / 4];

	struct etm_flow flow;
	struct encoder encoder;
};

static inline uint32_t etm_reg(const struct etm *etm, uint32_t offset)
{
	return etm->regs[offset / 4];
}

static inline uint64_t etm_reg64(const struct etm *etm, uint32_t offset)
{
	return (uint64_t)etm_reg(etm, offset + 4) << 32 | etm_reg(etm, offset);
}

/* The bytes of code that the block runs in a cycle. */
static inline unsigned int etm_stride(const struct etm *etm)
{
	return etm->flow.context.set == SET_T32 ? 2 : 4;
}

static inline bool etm_is_ete(const struct etm *etm)
{
	return bits(etm->core->idr[1], 11, 8) == 0xf;
}

/* The signal, or on ETE the PMU event, that external input @n listens to. */
static inline uint32_t etm_input(const struct etm *etm, unsigned int n)
{
	if (etm_is_ete(etm))
		return bits(etm_reg(etm, EXTINSELR + 4 * n), 15, 0);
	return bits(etm_reg(etm, EXTINSELR) >> 8 * n, 7, 0);
}

static inline bool etm_configured(const struct etm *etm, enum config_bit feature)
{
	return bit(etm_reg(etm, CONFIGR), feature);
}

/* The bytes that context comparator @n ignores, as a bit mask. */
static inline uint64_t etm_ignored_bytes(const struct etm *etm, uint32_t control, unsigned int n)
{
	uint8_t bytes = etm_reg64(etm, control) >> 8 * n;
	uint64_t mask = 0;

	for (unsigned int i = 0; i < 8; i++)
		if (bit(bytes, i))
			mask |= ones(8) << 8 * i;
	return mask;
}

/* etm-cores.c */
bool etm_set_core(struct unit *unit, const char *name);
const struct etm_bank *etm_find_bank(const struct etm *etm, uint32_t offset);

/* etm-print.c */
void etm_print_name(FILE *out, const struct unit *unit, uint32_t offset);
void etm_print_registers(FILE *out, const struct unit *unit, bool only_needed);

/* etm.c */
struct etm *etm_create(const char *core, struct atb_port out);
/* The caller holds the lock. */
void etm_set_os_lock(struct etm *etm, bool locked);

/* self-hosted.c: likewise */
bool etm_trace_allowed(const struct etm *etm, struct cpu_context context);
bool etm_sees_vmid(const struct etm *etm);
uint64_t etm_timestamp(const struct etm *etm);
uint64_t etm_cpu_register(const struct etm *etm, enum cpu_register reg);

/* etm-check.c */
void etm_check_programming(struct etm *etm);

/* etm-order.c */
/* Catches up with any ISB, exception or return from one. */
void etm_follow_synchronisation(struct etm *etm);
void etm_check_order(struct etm *etm, uint32_t offset, bool write);

/* etm-resources.c */
struct etm_verdict etm_run_resources(struct etm *etm, uint64_t start, uint64_t end);
bool etm_broadcasts(const struct etm *etm, uint64_t pc);

/* etm-trace.c */
void etm_trace_start(struct etm *etm);
void etm_trace_stop(struct etm *etm);
void etm_reach(struct unit *unit, uint64_t pc, struct cpu_context context);
void etm_take_exception(struct unit *unit, enum exception_type type, uint64_t return_address,
			struct cpu_context context);
void etm_lose_track(struct unit *unit);

#endif
