/* SPDX-License-Identifier: GPL-2.0 */
/* The fields of the PTM and ETMv3 registers. */
#ifndef ETM3_ARCH_REGS_H
#define ETM3_ARCH_REGS_H

#include "../../arch/regs.h"

/* Places among a unit's ID registers. */
enum { ETMIDR, ETMCCR, ETMCCER, ETM3_NR_IDRS };

#define ETMIDR_MINOR	 GENMASK(7, 4)
#define ETMIDR_MAJOR	 GENMASK(11, 8)
#define ETMIDR_MAJOR_ETM 2
#define ETMIDR_MAJOR_PTM 3

#define ETMCCR_PAIRS	  GENMASK(3, 0)
#define ETMCCR_COUNTERS	  GENMASK(15, 13)
#define ETMCCR_SEQUENCER  BIT(16)
#define ETMCCR_INPUTS	  GENMASK(19, 17)
#define ETMCCR_OUTPUTS	  GENMASK(22, 20)
#define ETMCCR_FIFOFULL	  BIT(23)
#define ETMCCR_CONTEXTS	  GENMASK(25, 24)
#define ETMCCR_START_STOP BIT(26)

#define ETMCCER_SELECTORS    GENMASK(2, 0)
#define ETMCCER_INPUT_BUS    GENMASK(10, 3)
#define ETMCCER_INSTRUMENTS  GENMASK(15, 13)
#define ETMCCER_WATCHPOINTS  GENMASK(19, 16)
#define ETMCCER_TIMESTAMPS   BIT(22)
#define ETMCCER_RETURN_STACK BIT(23)
#define ETMCCER_VMID	     BIT(26)

#define ETMCR_POWER_DOWN   BIT(0)
#define ETMCR_STALL	   BIT(7)
#define ETMCR_BROADCAST	   BIT(8)
#define ETMCR_CYCLES	   BIT(12)
#define ETMCR_CONTEXT_ID   GENMASK(15, 14)
#define ETMCR_TIMESTAMPS   BIT(28)
#define ETMCR_RETURN_STACK BIT(29)
#define ETMCR_VMID	   BIT(30)

#define ETMSR_STARTED	BIT(2)
#define ETMSR_TRIGGERED BIT(3)

#define ETMTSSCR_START GENMASK(15, 0)
#define ETMTSSCR_STOP  GENMASK(31, 16)

#define ETMTECR1_RANGES	    GENMASK(7, 0)
#define ETMTECR1_EXCLUDE    BIT(24)
#define ETMTECR1_START_STOP BIT(25)

#define ETMFFLR_LEVEL	  GENMASK(7, 0)
#define ETMCNTVR_VALUE	  GENMASK(15, 0)
#define ETMSQR_STATE	  GENMASK(1, 0)
#define ETMSYNCFR_PERIOD  GENMASK(11, 0)
#define ETM3_STATES	  3
#define ETM3_LAST_ADDRESS 0xffffffffU

/* A PTM has none of the low byte. */
#define ETMACTR_ACCESS	    GENMASK(2, 0)
#define ETMACTR_INSTRUCTION 0x19
#define ETMACTR_EXACT	    BIT(7)
#define ETMACTR_CONTEXT	    GENMASK(9, 8)
#define ETMACTR_SECURITY    GENMASK(11, 10)
/* From PFT 1.1 and ETMv3.5. The two values hold in both security states. */
#define ETMACTR_MODES  GENMASK(14, 10)
#define ETMACTR_USER   0x3c00
#define ETMACTR_KERNEL 0x3000
#define ETMACTR_VMID   BIT(15)

/* A 32-bit Linux keeps the address space's number in a context ID, below the thread's. */
#define ETM3_ASID_BITS 8

/* An event is a function of two resources. One alone, as a number, is the event that it is high. */
#define ETM3_EVENT	    GENMASK(16, 0)
#define ETM3_EVENT_A	    GENMASK(6, 0)
#define ETM3_EVENT_B	    GENMASK(13, 7)
#define ETM3_EVENT_FUNCTION GENMASK(16, 14)

enum etm3_function {
	ETM3_A,
	ETM3_NOT_A,
	ETM3_A_AND_B,
	ETM3_NOT_A_AND_B,
	ETM3_NOT_A_AND_NOT_B,
	ETM3_A_OR_B,
	ETM3_NOT_A_OR_B,
	ETM3_NOT_A_OR_NOT_B,
};

/* The first of each kind of resource, as an event names it. */
enum etm3_signal {
	ETM3_AT_ADDRESS = 0x00,
	ETM3_IN_RANGE = 0x10,
	ETM3_INSTRUMENTATION = 0x18,
	ETM3_WATCHPOINT = 0x20,
	ETM3_AT_ZERO = 0x40,
	ETM3_IN_STATE = 0x50,
	ETM3_IN_CONTEXT = 0x58,
	ETM3_IN_VMID = 0x5b,
	ETM3_STARTED = 0x5f,
	ETM3_PIN = 0x60,
	ETM3_SELECTED_INPUT = 0x68,
	ETM3_NON_SECURE = 0x6d,
	ETM3_PROHIBITED = 0x6e,
	ETM3_ALWAYS = 0x6f,
};

#define ETM3_NEVER 0x406f

static inline bool etm3_is_ptm(const struct etmx_caps *caps)
{
	return FIELD_GET(ETMIDR_MAJOR, caps->idr[ETMIDR]) == ETMIDR_MAJOR_PTM;
}

/* Whether its comparators can tell user code from the kernel's by the CPU's mode. */
static inline bool etm3_compares_modes(const struct etmx_caps *caps)
{
	return FIELD_GET(ETMIDR_MINOR, caps->idr[ETMIDR]) >= (etm3_is_ptm(caps) ? 1 : 5);
}

/* For a comparator that matches any instruction that runs. */
static inline u32 etm3_instruction_type(const struct etmx_caps *caps)
{
	return etm3_is_ptm(caps) ? 0 : ETMACTR_INSTRUCTION;
}

/* caps.c. The first fills in the rest of @caps from its ID registers. */
void etm3_caps_init(struct etmx_caps *caps, u32 kernel_start);
u64 etm3_missing_fields(const struct etmx_caps *caps, enum etmx_reg first, unsigned int n);

#endif
