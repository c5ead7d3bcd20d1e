/* SPDX-License-Identifier: GPL-2.0 */
/* The fields of the ETMv4 and ETE registers. */
#ifndef ETM4_ARCH_REGS_H
#define ETM4_ARCH_REGS_H

#include "../../arch/regs.h"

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

enum etm4_group {
	GROUP_INPUTS,
	GROUP_PE_COMPARATORS,
	GROUP_COUNTERS_STATES,
	GROUP_SINGLE_SHOTS,
	GROUP_ADDRESSES,
	GROUP_RANGES,
	GROUP_CONTEXT_IDS,
	GROUP_VMIDS,
};

static inline bool etm4_is_ete(const struct etmx_caps *caps)
{
	return FIELD_GET(IDR1_MAJOR, caps->idr[1]) == IDR1_MAJOR_ETE;
}

/* Counter 0 can only count cycles. */
static inline bool etm4_has_reduced_counter(const struct etmx_caps *caps)
{
	return !etm4_is_ete(caps) && (caps->idr[5] & IDR5_REDFUNCNTR);
}

/* caps.c. The first fills in the rest of @caps from its ID registers. */
void etm4_caps_init(struct etmx_caps *caps, unsigned int kernel_el);
u64 etm4_missing_fields(const struct etmx_caps *caps, enum etmx_reg first_reg, unsigned int n);

#endif
