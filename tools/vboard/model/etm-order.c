// SPDX-License-Identifier: GPL-2.0
/* Which system register accesses are in order only with a context synchronisation between them. */
#include "etm.h"

enum access {
	WRITES_CONFIGURATION = 1 << 0,
	WRITES_ENABLE = 1 << 1,
	WRITES_CLAIM = 1 << 2,
	READS_STATUS = 1 << 3,
	READS_CONFIGURATION = 1 << 4,
	READS_CLAIM = 1 << 5,
};

static const struct {
	enum access first;
	enum access second;
} pairs[] = {
	{ WRITES_CONFIGURATION, WRITES_ENABLE },
	{ WRITES_ENABLE, READS_STATUS },
	/* The CPU may make the second read early, while the unit is still changing that register. */
	{ READS_STATUS, READS_CONFIGURATION },
	{ WRITES_CLAIM, READS_CLAIM },
};

static unsigned int kind_of(const struct etm *etm, uint32_t offset, bool write)
{
	switch (offset) {
	case PRGCTLR:
	case OSLAR:
		return write ? WRITES_ENABLE : 0;
	case STATR:
		return READS_STATUS;
	case CS_CLAIMSET:
	case CS_CLAIMCLR:
		return write ? WRITES_CLAIM : READS_CLAIM;
	default:
		if (!etm_find_bank(etm, offset))
			return 0;
		return write ? WRITES_CONFIGURATION : READS_CONFIGURATION;
	}
}

void etm_follow_synchronisation(struct etm *etm)
{
	if (!etm->unit.flags.synchronised)
		return;
	etm->unit.flags.synchronised = false;
	etm->unsynchronised = 0;
	etm->trfcr_in_force[TRFCR_EL1] = etm->trfcr[TRFCR_EL1];
	etm->trfcr_in_force[TRFCR_EL2] = etm->trfcr[TRFCR_EL2];
}

void etm_check_order(struct etm *etm, uint32_t offset, bool write)
{
	unsigned int kind = kind_of(etm, offset, write);

	etm_follow_synchronisation(etm);
	for (unsigned int i = 0; i < COUNT_OF(pairs); i++)
		if (kind == pairs[i].second && (etm->unsynchronised & pairs[i].first))
			unit_violation(&etm->unit, VIOLATION_UNSYNCHRONISED, offset);
	etm->unsynchronised |= kind;
}
