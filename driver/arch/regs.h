/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The configuration registers of every family of unit, and what a family must say about its own.
 * The arch folders do no I/O, and are built into both the driver and etmctl.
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

/* As in mainline, a kernel drives only the family of its own architecture. etmctl knows both. */
#ifndef CONFIG_ARM
#define ETMX_WITH_ETM4
#endif
#ifndef CONFIG_ARM64
#define ETMX_WITH_ETM3
#endif

enum etmx_family_id {
#ifdef ETMX_WITH_ETM4
	/* ETMv4 and ETE. */
	ETMX_ETM4,
#endif
#ifdef ETMX_WITH_ETM3
	/* PTM and ETMv3. */
	ETMX_ETM3,
#endif
	ETMX_NR_FAMILIES,
};

#define ETMX_MAX_ADDRESSES    16
#define ETMX_MAX_CONTEXTS     8
#define ETMX_MAX_COUNTERS     4
#define ETMX_MAX_EVENTS	      4
#define ETMX_MAX_INPUTS	      4
#define ETMX_MAX_SELECTORS    32
#define ETMX_MAX_SINGLE_SHOTS 8
#define ETMX_TRANSITIONS      3
#define ETM3_MAX_CONTEXTS     3
#define ETM3_MAX_OUTPUTS      4

/* Places in an image, in the order of programming. Instance n of a register is at its name plus n. */
enum etmx_reg {
#ifdef ETMX_WITH_ETM4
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
	ETM4_LAST_REG = TRCVMIDCCTLR + 1,
#endif
#ifdef ETMX_WITH_ETM3
	ETMCR,
	ETMTRIGGER,
	ETMTSSCR,
	/* Like ETMCNTVR and ETMSQR, it follows the registers whose writing resets it. */
	ETMSR,
	ETMTECR2,
	ETMTEEVR,
	ETMTECR1,
	ETMFFLR,
	ETMACVR,
	ETMACTR = ETMACVR + ETMX_MAX_ADDRESSES,
	ETMCNTRLDVR = ETMACTR + ETMX_MAX_ADDRESSES,
	ETMCNTENR = ETMCNTRLDVR + ETMX_MAX_COUNTERS,
	ETMCNTRLDEVR = ETMCNTENR + ETMX_MAX_COUNTERS,
	ETMCNTVR = ETMCNTRLDEVR + ETMX_MAX_COUNTERS,
	ETMSQ12EVR = ETMCNTVR + ETMX_MAX_COUNTERS,
	ETMSQ21EVR,
	ETMSQ23EVR,
	ETMSQ31EVR,
	ETMSQ32EVR,
	ETMSQ13EVR,
	ETMSQR,
	ETMEXTOUTEVR,
	ETMCIDCVR = ETMEXTOUTEVR + ETM3_MAX_OUTPUTS,
	ETMCIDCMR = ETMCIDCVR + ETM3_MAX_CONTEXTS,
	ETMSYNCFR,
	ETMEXTINSELR,
	ETMTSEVR,
	ETMAUXCR,
	ETMVMIDCVR,
#endif
	ETMX_NR_REGS,
};

/* Non-secure non-invasive debug: implemented, but turned off. */
#define AUTHSTATUS_NSNID    GENMASK(3, 2)
#define AUTHSTATUS_DISABLED 2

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
	ETMX_SINGLE_FILTER,
	ETMX_OUTPUT,
	ETMX_AUXILIARY,
	/* In use when something turns them on or selects them. */
	ETMX_TIMESTAMPS,
	ETMX_FIRST_OPTIONAL = ETMX_TIMESTAMPS,
	ETMX_CYCLE_COUNTS,
	ETMX_BROADCAST_FILTER,
	ETMX_Q_FILTER,
	ETMX_START_STOP,
	ETMX_STATUS,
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
	enum etmx_family_id family;
	u32 of[ETMX_NR_RESOURCES];
};

#define ETMX_NR_IDRS 14

struct etmx_caps {
	u32 idr[ETMX_NR_IDRS];
	struct etmx_resources has;
	/* The lowest address that is not a program's. */
	u64 kernel_start;
	/* These two are for ETMv4 and ETE. */
	u8 va_bits;
	u8 kernel_el;
};

struct etmx_image {
	u64 reg[ETMX_NR_REGS];
};

/**
 * struct etmx_bank - a row of the register table
 * @name:	without its number; NULL ends a table
 * @first:	its place in an image
 * @count:	how many the architecture allows
 * @offset:	of the first in the unit's page
 * @size:	in bytes
 * @resource:	register n exists, or is needed, when instance n of this does or is
 * @fields:	the bits that any unit may implement
 * @live:	the bits that hardware changes...
 * @live_when:	...when this is in use
 * @live_name:	and what they are called
 * @unnamed_live: more that it changes, which are kept across power-down but have no file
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
	u32 unnamed_live;
};

/* One sentence. It never holds an address, because anyone may read it. */
struct etmx_problem {
	char text[192];
};

/**
 * struct etmx_family - the architecture of a family of units
 * @banks:		its register table
 * @first_reg:		the first of its places in an image
 * @first_number:	what Arm's manual calls instance 0 of a resource
 * @missing_fields:	the bits that this unit lacks, in instance @n of register @first
 * @default_image:	for etmx_default_image(), given an image of zeros
 * @find_used:		for etmx_find_used(), given an empty set
 * @check_value:	for etmx_check_value(), once the fields are known to exist
 * @activate:		for etmx_activate_image()
 */
struct etmx_family {
	const struct etmx_bank *banks;
	enum etmx_reg first_reg;
	u8 first_number;
	u64 (*missing_fields)(const struct etmx_caps *caps, enum etmx_reg first, unsigned int n);
	void (*default_image)(const struct etmx_caps *caps, struct etmx_image *image);
	void (*find_used)(const struct etmx_caps *caps, const struct etmx_image *image,
			  struct etmx_resources *used);
	int (*check_value)(const struct etmx_caps *caps, enum etmx_reg reg, u64 value,
			   struct etmx_problem *problem);
	int (*activate)(const struct etmx_caps *caps, struct etmx_image *image,
			struct etmx_resources *used, struct etmx_problem *problem);
};

extern const struct etmx_family etm4_architecture, etm3_architecture;
extern const struct etmx_family *const etmx_families[ETMX_NR_FAMILIES];

static inline const struct etmx_family *etmx_family_of(const struct etmx_caps *caps)
{
	return etmx_families[caps->has.family];
}

struct etmx_name {
	char text[16];
};

enum etmx_family_id etmx_family_with(enum etmx_reg reg);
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

	return etmx_family_with(reg) == resources->family &&
	       (resources->of[bank->resource] & BIT(reg - bank->first));
}

static inline unsigned int etmx_reg_offset(enum etmx_reg reg)
{
	const struct etmx_bank *bank = etmx_bank_of(reg);

	return bank->offset + (reg - bank->first) * bank->size;
}

/* One past the highest instance; selectors count from 2. */
static inline unsigned int etmx_count(const struct etmx_caps *caps, enum etmx_resource resource)
{
	return fls(caps->has.of[resource]);
}

/* The bits of the first @count instances. An ID field can say more than an image has room for. */
static inline u32 etmx_first_of(unsigned int count, unsigned int limit)
{
	return BIT_ULL(min_t(unsigned int, count, limit)) - 1;
}

static inline u64 etmx_unless(bool present, u64 fields)
{
	return present ? 0 : fields;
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

/* The bits of @reg that this unit implements. */
u64 etmx_reg_fields(const struct etmx_caps *caps, enum etmx_reg reg);

#endif
