/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The ETMv4 and ETE configuration registers, and what the architecture says about them.
 * This folder does no I/O, and is built into both the driver and etmctl.
 */
#ifndef ETMX_ARCH_REGS_H
#define ETMX_ARCH_REGS_H

#ifdef __KERNEL__
#include <linux/array_size.h>
#include <linux/bitfield.h>
#include <linux/bitops.h>
#include <linux/errno.h>
#include <linux/minmax.h>
#include <linux/sprintf.h>
#include <linux/string.h>
#include <linux/types.h>
#else
#include "util/kernel.h"
#endif

#define ETMX_MAX_ADDRESSES    16
#define ETMX_MAX_CONTEXTS     8
#define ETMX_MAX_COUNTERS     4
#define ETMX_MAX_EVENTS	      4
#define ETMX_MAX_INPUTS	      4
#define ETMX_MAX_SELECTORS    32
#define ETMX_MAX_SINGLE_SHOTS 8
#define ETMX_TRANSITIONS      3

/* Places in an image. A numbered register n is at its name plus n. */
enum etmx_reg {
	TRCPROCSELR,
	TRCCONFIGR,
	TRCAUXCTLR,
	TRCEVENTCTL0R,
	TRCEVENTCTL1R,
	TRCSTALLCTLR,
	TRCTSCTLR,
	TRCSYNCPR,
	TRCCCCTLR,
	TRCBBCTLR,
	TRCQCTLR,
	TRCVICTLR,
	TRCVIIECTLR,
	TRCVISSCTLR,
	TRCVIPCSSCTLR,
	TRCSEQEVR,
	TRCSEQRSTEVR = TRCSEQEVR + ETMX_TRANSITIONS,
	TRCSEQSTR,
	TRCEXTINSELR,
	/* ETE has a register for each input in place of that one. */
	TRCEXTINSELRN,
	TRCCNTRLDVR = TRCEXTINSELRN + ETMX_MAX_INPUTS,
	TRCCNTCTLR = TRCCNTRLDVR + ETMX_MAX_COUNTERS,
	TRCCNTVR = TRCCNTCTLR + ETMX_MAX_COUNTERS,
	TRCRSCTLR = TRCCNTVR + ETMX_MAX_COUNTERS,
	TRCSSCCR = TRCRSCTLR + ETMX_MAX_SELECTORS,
	TRCSSCSR = TRCSSCCR + ETMX_MAX_SINGLE_SHOTS,
	TRCSSPCICR = TRCSSCSR + ETMX_MAX_SINGLE_SHOTS,
	TRCACVR = TRCSSPCICR + ETMX_MAX_SINGLE_SHOTS,
	TRCACATR = TRCACVR + ETMX_MAX_ADDRESSES,
	TRCCIDCVR = TRCACATR + ETMX_MAX_ADDRESSES,
	TRCVMIDCVR = TRCCIDCVR + ETMX_MAX_CONTEXTS,
	TRCCIDCCTLR = TRCVMIDCVR + ETMX_MAX_CONTEXTS,
	TRCVMIDCCTLR = TRCCIDCCTLR + 2,
	ETMX_NR_REGS = TRCVMIDCCTLR + 2,
};

/* An event is one byte: a selector's number, or a pair's with EVENT_PAIR. */
#define EVENT_MASK   GENMASK(7, 0)
#define EVENT_NUMBER GENMASK(4, 0)
#define EVENT_PAIR   BIT(7)
#define EVENT_NEVER  0
#define EVENT_ALWAYS 1

#define CONFIGR_INSTP0	GENMASK(2, 1)
#define CONFIGR_BB	BIT(3)
#define CONFIGR_CCI	BIT(4)
#define CONFIGR_CID	BIT(6)
#define CONFIGR_VMID	BIT(7)
#define CONFIGR_COND	GENMASK(10, 8)
#define CONFIGR_TS	BIT(11)
#define CONFIGR_RS	BIT(12)
#define CONFIGR_QE	GENMASK(14, 13)
#define CONFIGR_VMIDOPT BIT(15)

#define EVENTCTL1R_INSTEN     GENMASK(3, 0)
#define EVENTCTL1R_ATB	      BIT(11)
#define EVENTCTL1R_LPOVERRIDE BIT(12)

#define STALLCTLR_LEVEL	       GENMASK(3, 0)
#define STALLCTLR_ISTALL       BIT(8)
#define STALLCTLR_INSTPRIORITY BIT(10)
#define STALLCTLR_NOOVERFLOW   BIT(13)

#define SYNCPR_PERIOD	 GENMASK(4, 0)
#define SYNCPR_MIN	 8
#define SYNCPR_MAX	 20
#define CCCTLR_THRESHOLD GENMASK(11, 0)
#define BBCTLR_RANGE	 GENMASK(7, 0)
#define BBCTLR_INCLUDE	 BIT(8)

#define VICTLR_SSSTATUS	      BIT(9)
#define VICTLR_TRCRESET	      BIT(10)
#define VICTLR_TRCERR	      BIT(11)
#define VICTLR_EXLEVEL	      GENMASK(22, 16)
#define VICTLR_EXLEVEL_S      GENMASK(19, 16)
#define VICTLR_EXLEVEL_NS     GENMASK(22, 20)
#define VICTLR_EXCLUDE_EL(el) BIT(20 + (el))

#define VIIECTLR_INCLUDE GENMASK(7, 0)
#define VIIECTLR_EXCLUDE GENMASK(23, 16)
#define VISSCTLR_START	 GENMASK(15, 0)
#define VISSCTLR_STOP	 GENMASK(31, 16)

#define SEQEVR_FORWARD GENMASK(7, 0)
#define SEQEVR_BACK    GENMASK(15, 8)
#define SEQSTR_STATE   GENMASK(1, 0)

#define CNTVR_VALUE	 GENMASK(15, 0)
#define CNTCTLR_CNTEVENT GENMASK(7, 0)
#define CNTCTLR_RLDEVENT GENMASK(15, 8)
#define CNTCTLR_RLDSELF	 BIT(16)
#define CNTCTLR_CHAIN	 BIT(17)

#define RSCTLR_SELECT	GENMASK(15, 0)
#define RSCTLR_GROUP	GENMASK(19, 16)
#define RSCTLR_INV	BIT(20)
#define RSCTLR_PAIRINV	BIT(21)
#define RSCTLR_COUNTERS GENMASK(3, 0)
#define RSCTLR_STATES	GENMASK(7, 4)

#define SSCCR_SAC	GENMASK(15, 0)
#define SSCCR_ARC	GENMASK(23, 16)
#define SSCCR_RST	BIT(24)
#define SSCSR_ABILITIES GENMASK(3, 0)
#define SSCSR_PC	BIT(3)
#define SSCSR_STATUS	BIT(31)

#define ACATR_CID	  BIT(2)
#define ACATR_VMID	  BIT(3)
#define ACATR_CONTEXTTYPE GENMASK(3, 2)
#define ACATR_CONTEXT	  GENMASK(6, 4)
#define ACATR_EXLEVEL	  GENMASK(14, 8)

#define IDR0_INSTP0	  GENMASK(2, 1)
#define IDR0_TRCBB	  BIT(5)
#define IDR0_TRCCOND	  BIT(6)
#define IDR0_TRCCCI	  BIT(7)
#define IDR0_RETSTACK	  BIT(9)
#define IDR0_NUMEVENT	  GENMASK(11, 10)
#define IDR0_QFILT	  BIT(14)
#define IDR0_QSUPP	  GENMASK(16, 15)
#define IDR0_TSSIZE	  GENMASK(28, 24)
#define IDR1_MINOR	  GENMASK(7, 4)
#define IDR1_MAJOR	  GENMASK(11, 8)
#define IDR1_MAJOR_ETE	  0xf
#define IDR2_CIDSIZE	  GENMASK(9, 5)
#define IDR2_VMIDSIZE	  GENMASK(14, 10)
#define IDR2_VMIDOPT	  GENMASK(30, 29)
#define IDR3_CCITMIN	  GENMASK(11, 0)
#define IDR3_NUMPROC_HIGH GENMASK(13, 12)
#define IDR3_EXLEVEL	  GENMASK(22, 16)
#define IDR3_TRCERR	  BIT(24)
#define IDR3_SYNCPR_FIXED BIT(25)
#define IDR3_STALLCTL	  BIT(26)
#define IDR3_NUMPROC_LOW  GENMASK(30, 28)
#define IDR3_NOOVERFLOW	  BIT(31)
#define IDR4_NUMACPAIRS	  GENMASK(3, 0)
#define IDR4_NUMPC	  GENMASK(15, 12)
#define IDR4_NUMRSPAIR	  GENMASK(19, 16)
#define IDR4_NUMSSCC	  GENMASK(23, 20)
#define IDR4_NUMCIDC	  GENMASK(27, 24)
#define IDR4_NUMVMIDC	  GENMASK(31, 28)
#define IDR5_NUMEXTIN	  GENMASK(8, 0)
#define IDR5_NUMEXTINSEL  GENMASK(11, 9)
#define IDR5_ATBTRIG	  BIT(22)
#define IDR5_LPOVERRIDE	  BIT(23)
#define IDR5_NUMSEQSTATE  GENMASK(27, 25)
#define IDR5_NUMCNTR	  GENMASK(30, 28)
#define IDR5_REDFUNCNTR	  BIT(31)
#define IDR5_ETE_OE	  BIT(31)

/* Non-secure non-invasive debug: implemented, but turned off. */
#define AUTHSTATUS_NSNID    GENMASK(3, 2)
#define AUTHSTATUS_DISABLED 2

enum etmx_group {
	GROUP_INPUTS,
	GROUP_PE_COMPARATORS,
	GROUP_COUNTERS_STATES,
	GROUP_SINGLE_SHOTS,
	GROUP_ADDRESSES,
	GROUP_RANGES,
	GROUP_CONTEXT_IDS,
	GROUP_VMIDS,
};

/* Whatever a unit may have or lack, and an image may use or not. */
enum etmx_resource {
	/* In use whenever they exist. */
	ETMX_CORE,
	ETMX_PE_SELECT,
	ETMX_EVENT,
	ETMX_STALL,
	ETMX_SYNC_PERIOD,
	ETMX_ADDRESS_FILTER,
	ETMX_PE_FILTER,
	/* In use when something turns them on or selects them. */
	ETMX_TIMESTAMPS,
	ETMX_FIRST_OPTIONAL = ETMX_TIMESTAMPS,
	ETMX_CYCLE_COUNTS,
	ETMX_BROADCAST_FILTER,
	ETMX_Q_FILTER,
	ETMX_START_STOP,
	ETMX_INPUT,
	ETMX_INPUT_SELECT,
	ETMX_INPUT_EVENT,
	ETMX_PE_COMPARATOR,
	ETMX_COUNTER,
	ETMX_STATE,
	ETMX_TRANSITION,
	ETMX_SELECTOR,
	ETMX_SINGLE_SHOT,
	ETMX_SINGLE_SHOT_PE,
	ETMX_ADDRESS,
	ETMX_RANGE,
	ETMX_CONTEXT_ID,
	ETMX_CONTEXT_ID_MASK,
	ETMX_VMID,
	ETMX_VMID_MASK,
	ETMX_NR_RESOURCES,
};

/* Bit n of each word stands for instance n of that resource. */
struct etmx_resources {
	u32 of[ETMX_NR_RESOURCES];
};

#define ETMX_NR_IDRS 14

struct etmx_caps {
	u32 idr[ETMX_NR_IDRS];
	struct etmx_resources has;
	u8 va_bits;
	u8 kernel_el;
};

struct etmx_image {
	u64 reg[ETMX_NR_REGS];
};

/**
 * struct etmx_bank - a row of the register table
 * @name:	without its number
 * @first:	its place in an image
 * @count:	how many the architecture allows
 * @offset:	of number 0 in the unit's page
 * @size:	in bytes
 * @resource:	register n exists, or is needed, when instance n of this does or is
 * @fields:	the bits that any unit may implement
 * @live:	the bits that hardware changes...
 * @live_when:	...when this is in use
 * @live_name:	and what they are called
 */
struct etmx_bank {
	const char *name;
	enum etmx_reg first;
	u8 count;
	u16 offset;
	u8 size;
	enum etmx_resource resource;
	u64 fields;
	u32 live;
	enum etmx_resource live_when;
	const char *live_name;
};

struct etmx_name {
	char text[16];
};

const struct etmx_bank *etmx_bank_of(enum etmx_reg reg);
struct etmx_name etmx_reg_name(enum etmx_reg reg);
/* In any letter case; ETMX_NR_REGS if there is none. */
enum etmx_reg etmx_reg_by_name(const char *name);
/* What live/ calls the bits of @reg that hardware changes. */
struct etmx_name etmx_live_name(enum etmx_reg reg);
const char *etmx_resource_name(enum etmx_resource resource);
/* The first register from @reg on that belongs to one of @resources, or ETMX_NR_REGS. */
enum etmx_reg etmx_next_reg(const struct etmx_resources *resources, enum etmx_reg reg);
/* The bits of @reg that hardware changes, given what is @used. */
u32 etmx_live_bits(const struct etmx_resources *used, enum etmx_reg reg);

#define etmx_for_each_reg(reg, resources)                               \
	for ((reg) = etmx_next_reg(resources, 0); (reg) < ETMX_NR_REGS; \
	     (reg) = etmx_next_reg(resources, (reg) + 1))

static inline bool etmx_includes(const struct etmx_resources *resources, enum etmx_reg reg)
{
	const struct etmx_bank *bank = etmx_bank_of(reg);

	return resources->of[bank->resource] & BIT(reg - bank->first);
}

static inline unsigned int etmx_reg_offset(enum etmx_reg reg)
{
	const struct etmx_bank *bank = etmx_bank_of(reg);

	return bank->offset + (reg - bank->first) * bank->size;
}

static inline bool etmx_is_ete(const struct etmx_caps *caps)
{
	return FIELD_GET(IDR1_MAJOR, caps->idr[1]) == IDR1_MAJOR_ETE;
}

/* Counter 0 can only count cycles. */
static inline bool etmx_has_reduced_counter(const struct etmx_caps *caps)
{
	return !etmx_is_ete(caps) && (caps->idr[5] & IDR5_REDFUNCNTR);
}

/* One past the highest instance; selectors count from 2. */
static inline unsigned int etmx_count(const struct etmx_caps *caps, enum etmx_resource resource)
{
	return fls(caps->has.of[resource]);
}

/* FIELD_GET() and FIELD_PREP() for masks that are not constants. */
static inline u64 etmx_get(u64 mask, u64 value)
{
	return (value & mask) >> __ffs64(mask);
}

static inline u64 etmx_replace(u64 mask, u64 old, u64 field)
{
	return (old & ~mask) | ((field << __ffs64(mask)) & mask);
}

/* Fills in the rest of @caps from its ID registers. */
void etmx_caps_init(struct etmx_caps *caps, unsigned int kernel_el);
/* The bits of @reg that this unit implements. */
u64 etmx_reg_fields(const struct etmx_caps *caps, enum etmx_reg reg);

#endif
