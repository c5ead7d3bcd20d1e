// SPDX-License-Identifier: GPL-2.0
/*
 * A kernel at EL2 keeps the PID in CONTEXTIDR_EL2, which a unit sees as the
 * VMID. An image that leaves the VMID alone is moved over to it, so that
 * "context ID" means the PID wherever the kernel runs.
 */
#include "image.h"

#define VMIDOPT_ALWAYS 2

static bool pid_is_in_vmid(const struct etmx_caps *caps)
{
	return caps->kernel_el == 2 && (caps->idr[2] & IDR2_VMIDOPT);
}

static void move_comparators(u64 *reg)
{
	unsigned int n;

	for (n = 0; n < ETMX_MAX_CONTEXTS; n++)
		swap(reg[TRCCIDCVR + n], reg[TRCVMIDCVR + n]);
	swap(reg[TRCCIDCCTLR], reg[TRCVMIDCCTLR]);
	swap(reg[TRCCIDCCTLR + 1], reg[TRCVMIDCCTLR + 1]);

	for (n = 0; n < ETMX_MAX_ADDRESSES; n++)
		if (reg[TRCACATR + n] & ACATR_CID)
			reg[TRCACATR + n] = (reg[TRCACATR + n] & ~ACATR_CID) | ACATR_VMID;
	for (n = 0; n < ETMX_MAX_SELECTORS; n++)
		if (FIELD_GET(RSCTLR_GROUP, reg[TRCRSCTLR + n]) == GROUP_CONTEXT_IDS)
			reg[TRCRSCTLR + n] = etmx_replace(RSCTLR_GROUP, reg[TRCRSCTLR + n],
							  GROUP_VMIDS);
}

/* Moves the comparators, and leaves the packets as they are. Returns whether the VMID is the PID. */
bool etm4_compare_pids_in_vmid(const struct etmx_caps *caps, struct etmx_image *image)
{
	u64 *configr = &image->reg[TRCCONFIGR];
	struct etmx_resources used;

	if (FIELD_GET(IDR2_VMIDOPT, caps->idr[2]) == VMIDOPT_ALWAYS)
		*configr |= CONFIGR_VMIDOPT;
	if (!pid_is_in_vmid(caps))
		return false;

	etmx_find_used(caps, image, &used);
	if (!used.of[ETMX_VMID] && !(*configr & CONFIGR_VMID) &&
	    (used.of[ETMX_CONTEXT_ID] || (*configr & CONFIGR_CID)))
		*configr |= CONFIGR_VMIDOPT;
	if (!(*configr & CONFIGR_VMIDOPT))
		return false;

	if (!used.of[ETMX_VMID])
		move_comparators(image->reg);
	return true;
}

void etm4_find_pids_in_vmid(const struct etmx_caps *caps, struct etmx_image *image)
{
	u64 *configr = &image->reg[TRCCONFIGR];

	if (etm4_compare_pids_in_vmid(caps, image) &&
	    (*configr & (CONFIGR_CID | CONFIGR_VMID)) == CONFIGR_CID)
		*configr ^= CONFIGR_CID | CONFIGR_VMID;
}
