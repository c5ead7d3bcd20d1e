// SPDX-License-Identifier: GPL-2.0
/* The register table of PTM and ETMv3, and the bits of `mode` that stand for its fields. */
#include "image.h"

#define ALL_BITS 0xffffffff
#define FEATURES                                                                              \
	(ETMCR_STALL | ETMCR_BROADCAST | ETMCR_CYCLES | ETMCR_CONTEXT_ID | ETMCR_TIMESTAMPS | \
	 ETMCR_RETURN_STACK | ETMCR_VMID)

/* clang-format off */
#define REG(reg, count, offset, ...) { #reg, reg, count, offset, sizeof(u32), __VA_ARGS__ }

static const struct etmx_bank banks[] = {
	/*		count	offset	resource		fields */
	REG(ETMCR,	    1,	0x000,	ETMX_CORE,		FEATURES),
	REG(ETMTRIGGER,	    1,	0x008,	ETMX_CORE,		ETM3_EVENT),
	REG(ETMTSSCR,	    1,	0x018,	ETMX_START_STOP,	ALL_BITS),
	REG(ETMSR,	    1,	0x010,	ETMX_STATUS,		ETMSR_STARTED,
	    .live = ETMSR_STARTED, .live_when = ETMX_START_STOP, .live_name = "started",
	    .unnamed_live = ETMSR_TRIGGERED),
	REG(ETMTECR2,	    1,	0x01c,	ETMX_SINGLE_FILTER,	GENMASK(15, 0)),
	REG(ETMTEEVR,	    1,	0x020,	ETMX_CORE,		ETM3_EVENT),
	REG(ETMTECR1,	    1,	0x024,	ETMX_CORE,		0x3000000 | ETMTECR1_RANGES),
	REG(ETMFFLR,	    1,	0x02c,	ETMX_STALL,		ETMFFLR_LEVEL),
	REG(ETMACVR,	    16,	0x040,	ETMX_ADDRESS,		ALL_BITS),
	REG(ETMACTR,	    16,	0x080,	ETMX_ADDRESS,		GENMASK(15, 0)),
	REG(ETMCNTRLDVR,    4,	0x140,	ETMX_COUNTER,		ETMCNTVR_VALUE),
	REG(ETMCNTENR,	    4,	0x150,	ETMX_COUNTER,		ETM3_EVENT),
	REG(ETMCNTRLDEVR,   4,	0x160,	ETMX_COUNTER,		ETM3_EVENT),
	REG(ETMCNTVR,	    4,	0x170,	ETMX_COUNTER,		ETMCNTVR_VALUE,
	    .live = ETMCNTVR_VALUE, .live_when = ETMX_COUNTER, .live_name = "cntr_val"),
	REG(ETMSQ12EVR,	    1,	0x180,	ETMX_TRANSITION,	ETM3_EVENT),
	REG(ETMSQ21EVR,	    1,	0x184,	ETMX_TRANSITION,	ETM3_EVENT),
	REG(ETMSQ23EVR,	    1,	0x188,	ETMX_TRANSITION,	ETM3_EVENT),
	REG(ETMSQ31EVR,	    1,	0x18c,	ETMX_TRANSITION,	ETM3_EVENT),
	REG(ETMSQ32EVR,	    1,	0x190,	ETMX_TRANSITION,	ETM3_EVENT),
	REG(ETMSQ13EVR,	    1,	0x194,	ETMX_TRANSITION,	ETM3_EVENT),
	REG(ETMSQR,	    1,	0x19c,	ETMX_TRANSITION,	ETMSQR_STATE,
	    .live = ETMSQR_STATE, .live_when = ETMX_TRANSITION, .live_name = "seq_state"),
	REG(ETMEXTOUTEVR,   4,	0x1a0,	ETMX_OUTPUT,		ETM3_EVENT),
	REG(ETMCIDCVR,	    3,	0x1b0,	ETMX_CONTEXT_ID,	ALL_BITS),
	REG(ETMCIDCMR,	    1,	0x1bc,	ETMX_CONTEXT_ID_MASK,	ALL_BITS),
	REG(ETMSYNCFR,	    1,	0x1e0,	ETMX_SYNC_PERIOD,	ETMSYNCFR_PERIOD),
	REG(ETMEXTINSELR,   1,	0x1ec,	ETMX_INPUT_SELECT,	ALL_BITS),
	REG(ETMTSEVR,	    1,	0x1f8,	ETMX_TIMESTAMPS,	ETM3_EVENT),
	REG(ETMAUXCR,	    1,	0x1fc,	ETMX_AUXILIARY,		ALL_BITS),
	REG(ETMVMIDCVR,	    1,	0x240,	ETMX_VMID,		GENMASK(7, 0)),
	{},
};

/* clang-format on */

const struct etmx_family etm3_architecture = {
	.banks = banks,
	.first_reg = ETMCR,
	.first_number = 1,
	.missing_fields = etm3_missing_fields,
	.default_image = etm3_default_image,
	.find_used = etm3_find_used,
	.check_value = etm3_check_value,
	.activate = etm3_activate_image,
};

static const u32 mode_fields[] = {
	[1] = ETMCR_CYCLES,	[2] = ETMCR_STALL,     [3] = ETMCR_TIMESTAMPS,
	[4] = ETMCR_CONTEXT_ID, [5] = ETMCR_BROADCAST, [6] = ETMCR_RETURN_STACK,
};

u32 etm3_mode_of_control(u32 control)
{
	unsigned int bit;
	u32 mode = 0;

	for (bit = 0; bit < ARRAY_SIZE(mode_fields); bit++)
		if (control & mode_fields[bit])
			mode |= BIT(bit);
	return mode;
}

u32 etm3_control_of_mode(u32 mode)
{
	unsigned int bit;
	u32 control = 0;

	for (bit = 0; bit < ARRAY_SIZE(mode_fields); bit++)
		if (mode & BIT(bit))
			control |= mode_fields[bit];
	return control;
}
