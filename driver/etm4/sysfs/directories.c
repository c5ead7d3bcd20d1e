// SPDX-License-Identifier: GPL-2.0
/* Where an ETMv4's or an ETE's files go, and what regs/ must know of its registers. */
#include "files.h"

const struct etmx_directory etmx_family_directories[] = {
	{ NULL, etm4_address_files },	  { NULL, etm4_context_files },
	{ NULL, etm4_control_files },	  { NULL, etm4_count_files },
	{ NULL, etm4_counter_files },	  { NULL, etm4_mode_files },
	{ NULL, etm4_selector_files },	  { NULL, etm4_sequencer_files },
	{ NULL, etm4_single_shot_files }, { "mgmt", etm4_mgmt_files },
	{ "trcidr", etm4_trcidr_files },  {},
};

unsigned int etmx_bank_flags(enum etmx_reg first)
{
	if (first == TRCACVR)
		return ETMX_HOLDS_ADDRESS;
	return first == TRCCIDCVR || first == TRCVMIDCVR ? ETMX_HOLDS_PID : 0;
}

void etmx_register_staged(struct etmx_staged *staged, enum etmx_reg reg)
{
	if (reg == TRCVICTLR)
		staged->pinned_levels &= staged->image.reg[reg];
}
