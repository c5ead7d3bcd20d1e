// SPDX-License-Identifier: GPL-2.0
/* The register table of ETMv4 and ETE. */
#include "image.h"

#define EVENT_FIELDS (EVENT_PAIR | EVENT_NUMBER)
#define TWO_EVENTS   (EVENT_FIELDS | EVENT_FIELDS << 8)

/* clang-format off */
#define REG(reg, ...) { #reg, reg, __VA_ARGS__ }

static const struct etmx_bank banks[] = {
	/*		count	offset	size	resource		fields */
	REG(TRCPROCSELR,    1,	0x008,	4,	ETMX_PE_SELECT,		GENMASK(4, 0)),
	REG(TRCCONFIGR,	    1,	0x010,	4,	ETMX_CORE,		0xffdf),
	REG(TRCAUXCTLR,	    1,	0x018,	4,	ETMX_CORE,		GENMASK(31, 0)),
	REG(TRCEVENTCTL0R,  1,	0x020,	4,	ETMX_EVENT,		TWO_EVENTS | TWO_EVENTS << 16),
	REG(TRCEVENTCTL1R,  1,	0x024,	4,	ETMX_CORE,		0x180f),
	REG(TRCSTALLCTLR,   1,	0x02c,	4,	ETMX_STALL,		0x250f),
	REG(TRCTSCTLR,	    1,	0x030,	4,	ETMX_TIMESTAMPS,	EVENT_FIELDS),
	REG(TRCSYNCPR,	    1,	0x034,	4,	ETMX_SYNC_PERIOD,	SYNCPR_PERIOD),
	REG(TRCCCCTLR,	    1,	0x038,	4,	ETMX_CYCLE_COUNTS,	CCCTLR_THRESHOLD),
	REG(TRCBBCTLR,	    1,	0x03c,	4,	ETMX_BROADCAST_FILTER,	GENMASK(8, 0)),
	REG(TRCQCTLR,	    1,	0x044,	4,	ETMX_Q_FILTER,		GENMASK(8, 0)),
	REG(TRCVICTLR,	    1,	0x080,	4,	ETMX_CORE,		0x7f0e00 | EVENT_FIELDS,
	    .live = VICTLR_SSSTATUS, .live_when = ETMX_START_STOP, .live_name = "started"),
	REG(TRCVIIECTLR,    1,	0x084,	4,	ETMX_ADDRESS_FILTER,	0xff00ff),
	REG(TRCVISSCTLR,    1,	0x088,	4,	ETMX_ADDRESS_FILTER,	GENMASK(31, 0)),
	REG(TRCVIPCSSCTLR,  1,	0x08c,	4,	ETMX_PE_FILTER,		0xff00ff),
	REG(TRCSEQEVR,	    3,	0x100,	4,	ETMX_TRANSITION,	TWO_EVENTS),
	REG(TRCSEQRSTEVR,   1,	0x118,	4,	ETMX_TRANSITION,	EVENT_FIELDS),
	REG(TRCSEQSTR,	    1,	0x11c,	4,	ETMX_TRANSITION,	SEQSTR_STATE,
	    .live = SEQSTR_STATE, .live_when = ETMX_TRANSITION, .live_name = "seq_state"),
	REG(TRCEXTINSELR,   1,	0x120,	4,	ETMX_INPUT_SELECT,	GENMASK(31, 0)),
	{ "TRCEXTINSELR", TRCEXTINSELRN,
			    4,	0x120,	4,	ETMX_INPUT_EVENT,	GENMASK(15, 0) },
	REG(TRCCNTRLDVR,    4,	0x140,	4,	ETMX_COUNTER,		CNTVR_VALUE),
	REG(TRCCNTCTLR,	    4,	0x150,	4,	ETMX_COUNTER,		0x30000 | TWO_EVENTS),
	REG(TRCCNTVR,	    4,	0x160,	4,	ETMX_COUNTER,		CNTVR_VALUE,
	    .live = CNTVR_VALUE, .live_when = ETMX_COUNTER, .live_name = "cntr_val"),
	REG(TRCRSCTLR,	    32,	0x200,	4,	ETMX_SELECTOR,		GENMASK(21, 0)),
	REG(TRCSSCCR,	    8,	0x280,	4,	ETMX_SINGLE_SHOT,	GENMASK(24, 0)),
	REG(TRCSSCSR,	    8,	0x2a0,	4,	ETMX_SINGLE_SHOT,	SSCSR_STATUS,
	    .live = SSCSR_STATUS, .live_when = ETMX_SINGLE_SHOT, .live_name = "sshot_fired"),
	REG(TRCSSPCICR,	    8,	0x2c0,	4,	ETMX_SINGLE_SHOT_PE,	GENMASK(7, 0)),
	REG(TRCACVR,	    16,	0x400,	8,	ETMX_ADDRESS,		GENMASK_ULL(63, 0)),
	REG(TRCACATR,	    16,	0x480,	8,	ETMX_ADDRESS,		0x7f7c),
	REG(TRCCIDCVR,	    8,	0x600,	8,	ETMX_CONTEXT_ID,	GENMASK(31, 0)),
	REG(TRCVMIDCVR,	    8,	0x640,	8,	ETMX_VMID,		GENMASK(31, 0)),
	REG(TRCCIDCCTLR,    2,	0x680,	4,	ETMX_CONTEXT_ID_MASK,	GENMASK(31, 0)),
	REG(TRCVMIDCCTLR,   2,	0x688,	4,	ETMX_VMID_MASK,		GENMASK(31, 0)),
	{},
};

/* clang-format on */

const struct etmx_family etm4_architecture = {
	.banks = banks,
	.first_reg = TRCPROCSELR,
	.missing_fields = etm4_missing_fields,
	.default_image = etm4_default_image,
	.find_used = etm4_find_used,
	.check_value = etm4_check_value,
	.activate = etm4_activate_image,
};
