/* SPDX-License-Identifier: GPL-2.0 */
/* One PTM or ETMv3.5. They have nearly the same registers, and differ in their packets. */
#ifndef MODEL_ETM3_H
#define MODEL_ETM3_H

#include "etm3-packets.h"
#include "return-stack.h"
#include "unit.h"

enum etm3_offset {
	ETMCR = 0x000,
	ETMCCR = 0x004,
	ETMTRIGGER = 0x008,
	ETMASICCTLR = 0x00c,
	ETMSR = 0x010,
	ETMSCR = 0x014,
	ETMTSSCR = 0x018,
	ETMTECR2 = 0x01c,
	ETMTEEVR = 0x020,
	ETMTECR1 = 0x024,
	ETMFFLR = 0x02c,
	ETMVDEVR = 0x030,
	ETMVDCR1 = 0x034,
	ETMVDCR3 = 0x03c,
	ETMACVR = 0x040,
	ETMACTR = 0x080,
	ETMCNTRLDVR = 0x140,
	ETMCNTENR = 0x150,
	ETMCNTRLDEVR = 0x160,
	ETMCNTVR = 0x170,
	ETMSQ12EVR = 0x180,
	ETMSQ21EVR = 0x184,
	ETMSQ23EVR = 0x188,
	ETMSQ31EVR = 0x18c,
	ETMSQ32EVR = 0x190,
	ETMSQ13EVR = 0x194,
	ETMSQR = 0x19c,
	ETMEXTOUTEVR = 0x1a0,
	ETMCIDCVR = 0x1b0,
	ETMCIDCMR = 0x1bc,
	ETMSYNCFR = 0x1e0,
	ETMIDR = 0x1e4,
	ETMCCER = 0x1e8,
	ETMEXTINSELR = 0x1ec,
	ETMTSEVR = 0x1f8,
	ETMAUXCR = 0x1fc,
	ETMTRACEIDR = 0x200,
	ETMVMIDCVR = 0x240,
	ETM3_REGISTERS_END = 0x244,
	ETMOSLAR = 0x300,
	ETMOSLSR = 0x304,
	ETMPDCR = 0x310,
	ETMPDSR = 0x314,
};

/* Bits of ETMCR, ETMSR and ETMCCER. */
enum { CR_POWER_DOWN, CR_BROADCAST = 8, CR_PROGRAMMING = 10, CR_CYCLES = 12 };
enum { CR_TIMESTAMPS = 28, CR_RETURN_STACK, CR_VMID };
enum { SR_IDLE = 1, SR_STARTED, SR_TRIGGERED };
enum { CCER_RETURN_STACK = 23, CCER_VMID = 26, CCER_BINARY_TIME = 28, CCER_WIDE_TIME };

/* The first of each kind that an event can name. */
enum etm3_resource {
	RESOURCE_ADDRESS = 0x00,
	RESOURCE_RANGE = 0x10,
	RESOURCE_COUNTER = 0x40,
	RESOURCE_STATE = 0x50,
	RESOURCE_CONTEXT_ID = 0x58,
	RESOURCE_VMID = 0x5b,
	RESOURCE_STARTED = 0x5f,
	RESOURCE_INPUT = 0x60,
	RESOURCE_SELECTED_INPUT = 0x68,
	RESOURCE_NON_SECURE = 0x6d,
	RESOURCE_PROHIBITED = 0x6e,
	RESOURCE_ALWAYS = 0x6f,
	RESOURCE_COUNT = 0x80,
};

/* All three cores have these. */
#define ETM3_ADDRESSES	     8
#define ETM3_COUNTERS	     2
#define ETM3_STATES	     3
#define ETM3_INPUTS	     4
#define ETM3_SELECTED_INPUTS 2
#define ETM3_OUTPUTS	     2

struct etm3_core {
	const char *name;
	uint32_t peripheral_id;
	uint32_t idr;
	uint32_t ccr;
	uint32_t ccer;
	/* With it come a power domain of its own, and comparators that know the CPU's mode. */
	bool has_os_lock;
};

/* A run of registers that differ only in their number, which begins at 1. */
struct etm3_bank {
	const char *name;
	uint16_t offset;
	uint8_t count;
	/* The bits that can be written. */
	uint32_t bits;
	enum { ON_ALL, ON_ETM, WITH_VMID } presence;
};

/* What is traced or not as a whole: on a PTM all up to a waypoint, and otherwise one instruction. */
struct etm3_block {
	unsigned int instructions;
	/* Of its first and its last instruction, each with its set. */
	uint32_t first;
	uint32_t last;
	struct cpu_context context;
	/* An ETMv3 traces an instruction that aborts, but an exact comparator does not match it. */
	bool is_cancelled;
};

struct etm3_flow {
	/* The CPU is known to be in this context. */
	bool has_context;
	struct cpu_context context;
	struct etm3_block block;
	/* One whose vector is not known yet; or 0. */
	unsigned int exception;
	bool cancels;

	bool synced;
	bool traced;
	bool has_overflowed;
	bool owes_timestamp;
	struct return_stack returns;
};

struct etm3_verdict {
	bool traced;
	bool timestamp;
	bool trigger;
};

struct etm3 {
	struct unit unit;
	const struct etm3_core *core;

	uint32_t regs[ETM3_REGISTERS_END / 4];
	bool junk[ETM3_REGISTERS_END / 4];
	/* Since the programming bit was set. */
	bool written[ETM3_REGISTERS_END / 4];
	uint32_t power_request;
	bool lost_power;
	bool os_locked;
	/* Stopped, but nobody has waited for that yet. */
	bool draining;

	/* Worked out at enable. */
	bool needed[ETM3_REGISTERS_END / 4];
	uint32_t at_enable[ETM3_REGISTERS_END / 4];

	struct etm3_flow flow;
	struct etm3_encoder encoder;
};

static inline uint32_t etm3_reg(const struct etm3 *etm, uint32_t offset)
{
	return etm->regs[offset / 4];
}

static inline bool etm3_configured(const struct etm3 *etm, unsigned int feature)
{
	return bit(etm3_reg(etm, ETMCR), feature);
}

static inline bool etm3_is_ptm(const struct etm3 *etm)
{
	return bits(etm->core->idr, 11, 8) == 3;
}

/* etm3.c */
struct unit *etm3_create(const char *core, struct atb_port out);

/* etm3-cores.c */
bool etm3_set_core(struct unit *unit, const char *name);
/* NULL if this core has no such register that software sets. */
const struct etm3_bank *etm3_find_bank(const struct etm3 *etm, uint32_t offset);
uint32_t etm3_bits_of(const struct etm3 *etm, uint32_t offset);
void etm3_print_name(FILE *out, const struct unit *unit, uint32_t offset);
void etm3_print_registers(FILE *out, const struct unit *unit, bool only_needed);

/* etm3-check.c */
void etm3_check_programming(struct etm3 *etm);

/* etm3-resources.c */
struct etm3_verdict etm3_run_resources(struct etm3 *etm, const struct etm3_block *block);

/* etm3-trace.c */
void etm3_trace_start(struct etm3 *etm);
void etm3_trace_stop(struct etm3 *etm);
void etm3_reach(struct unit *unit, uint64_t pc, struct cpu_context context);
void etm3_step(struct unit *unit, uint64_t pc);
void etm3_take_exception(struct unit *unit, enum exception_type type, uint64_t return_address,
			 struct cpu_context context);
void etm3_lose_track(struct unit *unit);

#endif
