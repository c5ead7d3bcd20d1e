// SPDX-License-Identifier: GPL-2.0
/* Where a PTM's or an ETMv3's files go, and what regs/ must know of its registers. */
#include "files.h"

const struct etmx_directory etmx_family_directories[] = {
	{ NULL, etm3_address_files },  { NULL, etm3_count_files },  { NULL, etm3_mode_files },
	{ NULL, etm3_resource_files }, { "mgmt", etm3_mgmt_files }, {},
};

unsigned int etmx_bank_flags(enum etmx_reg first)
{
	if (first == ETMACVR)
		return ETMX_HOLDS_ADDRESS;
	return first == ETMCIDCVR ? ETMX_HOLDS_PID : 0;
}

/* No file keeps anything that a register could contradict. */
void etmx_register_staged(struct etmx_staged *staged, enum etmx_reg reg)
{
}
