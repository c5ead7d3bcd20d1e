// SPDX-License-Identifier: GPL-2.0
/* The Armv7 cores' trace units, and which registers each has. */
#include "etm3.h"

#define EVENT 0x1ffff

static const struct etm3_core cores[] = {
	{ "a9", 0x000bb950, .idr = 0x411cf301, .ccr = 0x8d294004, .ccer = 0x00c018ea },
	{ "a15", 0x000bb95f, .idr = 0x411cf312, .ccr = 0x8d294004, .ccer = 0x34c01ac2,
	  .has_os_lock = true },
	{ "a7", 0x000bb956, .idr = 0x410cf250, .ccr = 0x8d294004, .ccer = 0x344008f2,
	  .has_os_lock = true },
};

#define BANK(name, ...)                  \
	{                                \
#name, name, __VA_ARGS__ \
	}

static const struct etm3_bank banks[] = {
	BANK(ETMCR, 1, 0x7000dd01),
	BANK(ETMTRIGGER, 1, EVENT),
	BANK(ETMASICCTLR, 1, 0xff, ON_ETM),
	BANK(ETMSR, 1, 0xc),
	BANK(ETMTSSCR, 1, 0xff00ff),
	BANK(ETMTECR2, 1, 0xff, ON_ETM),
	BANK(ETMTEEVR, 1, EVENT),
	BANK(ETMTECR1, 1, 0x300000f),
	BANK(ETMFFLR, 1, 0xff),
	BANK(ETMVDEVR, 1, EVENT, ON_ETM),
	BANK(ETMVDCR1, 1, 0xff00ff, ON_ETM),
	BANK(ETMVDCR3, 1, 0x10f0f, ON_ETM),
	BANK(ETMACVR, ETM3_ADDRESSES, UINT32_MAX),
	BANK(ETMACTR, ETM3_ADDRESSES, 0xffff),
	BANK(ETMCNTRLDVR, ETM3_COUNTERS, 0xffff),
	BANK(ETMCNTENR, ETM3_COUNTERS, EVENT),
	BANK(ETMCNTRLDEVR, ETM3_COUNTERS, EVENT),
	BANK(ETMCNTVR, ETM3_COUNTERS, 0xffff),
	BANK(ETMSQ12EVR, 1, EVENT),
	BANK(ETMSQ21EVR, 1, EVENT),
	BANK(ETMSQ23EVR, 1, EVENT),
	BANK(ETMSQ31EVR, 1, EVENT),
	BANK(ETMSQ32EVR, 1, EVENT),
	BANK(ETMSQ13EVR, 1, EVENT),
	BANK(ETMSQR, 1, 3),
	BANK(ETMEXTOUTEVR, ETM3_OUTPUTS, EVENT),
	BANK(ETMCIDCVR, 1, UINT32_MAX),
	BANK(ETMCIDCMR, 1, UINT32_MAX),
	BANK(ETMSYNCFR, 1, 0xfff),
	BANK(ETMEXTINSELR, 1, 0xffff),
	BANK(ETMTSEVR, 1, EVENT),
	BANK(ETMAUXCR, 1, 0xf),
	BANK(ETMTRACEIDR, 1, 0x7f),
	BANK(ETMVMIDCVR, 1, 0xff, WITH_VMID),
};

bool etm3_set_core(struct unit *unit, const char *name)
{
	for (unsigned int i = 0; i < COUNT_OF(cores); i++) {
		if (strcmp(cores[i].name, name) != 0)
			continue;
		((struct etm3 *)unit)->core = &cores[i];
		unit->component.peripheral_id = cores[i].peripheral_id;
		return true;
	}
	return false;
}

const struct etm3_bank *etm3_find_bank(const struct etm3 *etm, uint32_t offset)
{
	for (const struct etm3_bank *bank = banks; bank < banks + COUNT_OF(banks); bank++) {
		if (offset - bank->offset >= 4U * bank->count)
			continue;
		if (bank->presence == ON_ETM)
			return etm3_is_ptm(etm) ? NULL : bank;
		return bank->presence == ON_ALL || bit(etm->core->ccer, CCER_VMID) ? bank : NULL;
	}
	return NULL;
}

/* A feature that a core lacks reads as zero, which is how software learns of that. */
uint32_t etm3_bits_of(const struct etm3 *etm, uint32_t offset)
{
	const struct etm3_bank *bank = etm3_find_bank(etm, offset);
	uint32_t lacking = 0;

	if (offset == ETMCR)
		lacking = !bit(etm->core->ccer, CCER_RETURN_STACK) << CR_RETURN_STACK |
			  !bit(etm->core->ccer, CCER_VMID) << CR_VMID;
	return bank ? bank->bits & ~lacking : 0;
}

void etm3_print_name(FILE *out, const struct unit *unit, uint32_t offset)
{
	const struct etm3_bank *bank = etm3_find_bank((const struct etm3 *)unit, offset);

	if (!bank)
		fprintf(out, "0x%03x", offset);
	else if (bank->count > 1)
		fprintf(out, "%s%u", bank->name, (offset - bank->offset) / 4 + 1);
	else
		fputs(bank->name, out);
}

void etm3_print_registers(FILE *out, const struct unit *unit, bool only_needed)
{
	const struct etm3 *etm = (const struct etm3 *)unit;

	if (!only_needed)
		fprintf(out, "ETMPDCR=0x%x\nETMCLAIMCLR=0x%x\n", etm->power_request,
			unit->component.claim);
	for (uint32_t offset = 0; offset < ETM3_REGISTERS_END; offset += 4) {
		if (only_needed ? !etm->needed[offset / 4] : !etm3_find_bank(etm, offset))
			continue;
		etm3_print_name(out, unit, offset);
		fprintf(out, "=0x%x\n", (only_needed ? etm->at_enable : etm->regs)[offset / 4]);
	}
}
