// SPDX-License-Identifier: GPL-2.0
/* An ETM's registers by name, for the guest's vboard-* commands. */
#include <inttypes.h>

#include "etm.h"

static const char *const cpu_registers[CPU_REGISTER_COUNT] = {
	"TRFCR_EL1", "TRFCR_EL2", "TRBLIMITR", "TRBPTR", "TRBBASER",
	"TRBSR",     "TRBMAR",	  "TRBTRG",    "TRBIDR",
};

void etm_print_name(FILE *out, const struct unit *unit, uint32_t offset)
{
	const struct etm_bank *bank = etm_find_bank((const struct etm *)unit, offset);

	if (offset >= CPU_REGISTER_OFFSET)
		fputs(cpu_registers[offset - CPU_REGISTER_OFFSET], out);
	else if (!bank)
		fprintf(out, "0x%03x", offset);
	else if (bank->numbered)
		fprintf(out, "TRC%s%u", bank->name, (offset - bank->offset) / bank->size);
	else
		fprintf(out, "TRC%s", bank->name);
}

static void print_cpu_registers(FILE *out, const struct etm *etm)
{
	enum cpu_register last = etm->trbe ? TRBIDR : TRFCR_EL2;

	for (enum cpu_register reg = 0; reg <= last; reg++)
		fprintf(out, "%s=0x%" PRIx64 "\n", cpu_registers[reg], etm_cpu_register(etm, reg));
}

void etm_print_registers(FILE *out, const struct unit *unit, bool only_needed)
{
	const struct etm *etm = (const struct etm *)unit;
	const uint32_t *regs = only_needed ? etm->at_enable : etm->regs;

	if (!only_needed)
		fprintf(out, "TRCPRGCTLR=0x%x\nTRCPDCR=0x%x\nTRCCLAIMCLR=0x%x\n",
			etm_reg(etm, PRGCTLR), etm_reg(etm, PDCR), unit->component.claim);
	if (!only_needed && etm->has_system_registers)
		print_cpu_registers(out, etm);

	for (unsigned int i = 0; i < etm->bank_count; i++) {
		const struct etm_bank *bank = &etm->banks[i];

		for (unsigned int n = bank->first; n < bank->end; n++) {
			uint32_t offset = bank->offset + n * bank->size;
			uint64_t value = 0;

			if (only_needed && !etm->needed[offset / 4])
				continue;
			etm_print_name(out, unit, offset);
			memcpy(&value, &regs[offset / 4], bank->size);
			fprintf(out, "=0x%" PRIx64 "\n", value);
		}
	}
}
