// SPDX-License-Identifier: GPL-2.0
/* The cores that can be modelled, and the registers that follow from their ID registers. */
#include <string.h>

#include "etm.h"

static const struct etm_core cores[] = {
	{ "a53", 0xbb95d, { 0x28000ea1, 0x4100f403, 0x488, 0x0d7b0004, 0x11170004, 0x28c7081e } },
	{ "a57", 0xbb95e, { 0x28000ea1, 0x4100f400, 0x488, 0x017b0004, 0x11170004, 0x28c7086e } },
	/* The rest are invented. This one has a Cortex-M33's resources, on an A-profile core. */
	{ "minimal", 0xbb000, { 0x280006e1, 0x4100f421, 0x8, 0x0f7b0004, 0x00114000, 0x90c70004 } },
	{ "maximal",
	  0xbb001,
	  { 0x2801cea1, 0x4100f420, 0x20001088, 0x8d7b0004, 0x888f8008, 0x48c70900 } },
	/* No optional feature at all, and a single event. */
	{ "bare", 0xbb002, { 0x20000001, 0x4100f420, 0x8, 0x027b0000, 0x00010000, 0x00070000 } },
	/* Like an early Neoverse N1, it claims a least cycle threshold of 256 but can do 4. */
	{ "erratum",
	  0xbbd0c,
	  { 0x28000ea1, 0x4100f420, 0x20001088, 0x0d7b0100, 0x11170004, 0x28c7081e },
	  4 },
	{ "ete", 0, { 0x28000ea1, 0x4100fff0, 0x40001088, 0x0d7b0004, 0x11170004, 0x28c709ff } },
};

static const struct etm_core *find_core(const char *name)
{
	for (unsigned int i = 0; i < COUNT_OF(cores); i++)
		if (!strcmp(cores[i].name, name))
			return &cores[i];
	return NULL;
}

static void add_bank(struct etm *etm, const char *name, uint16_t offset, uint8_t size,
		     uint8_t first, uint8_t end, uint64_t implemented)
{
	etm->banks[etm->bank_count++] = (struct etm_bank){ name, offset, size,	     first,
							   end,	 true,	 implemented };
}

static void add_single(struct etm *etm, const char *name, uint16_t offset, bool present,
		       uint32_t implemented)
{
	etm->banks[etm->bank_count++] = (struct etm_bank){ name,    offset, 4,		0,
							   present, false,  implemented };
}

#define BANK(name, size, count, implemented) add_bank(etm, #name, name, size, 0, count, implemented)
#define SINGLE(name, present, implemented)   add_single(etm, #name, name, present, implemented)

static uint32_t when(bool condition, uint32_t mask)
{
	return condition ? mask : 0;
}

static uint32_t config_bits(const uint32_t *idr)
{
	return 1 | when(bits(idr[0], 2, 1), 0x6) | when(bit(idr[0], 5), 1 << CONFIG_BROADCAST) |
	       when(bit(idr[0], 7), 1 << CONFIG_CYCLES) |
	       when(bits(idr[2], 9, 5), 1 << CONFIG_CONTEXT_ID) |
	       when(bits(idr[2], 14, 10), 1 << CONFIG_VMID) | when(bit(idr[0], 6), 0x700) |
	       when(bits(idr[0], 28, 24), 1 << CONFIG_TIMESTAMPS) |
	       when(bit(idr[0], 9), 1 << CONFIG_RETURN_STACK) | when(bits(idr[0], 16, 15), 0x6000) |
	       when(bits(idr[2], 30, 29), 0x8000);
}

static void add_controls(struct etm *etm, const uint32_t *idr, uint32_t levels)
{
	const struct etm_counts *has = &etm->has;
	uint32_t ranges = ones(has->addresses / 2);

	SINGLE(CONFIGR, true, config_bits(idr));
	SINGLE(AUXCTLR, true, UINT32_MAX);
	SINGLE(EVENTCTL0R, true, 0x9f9f9f9f & ones(8 * has->events));
	SINGLE(EVENTCTL1R, true, ones(has->events) | bits(idr[5], 23, 22) << 11);
	SINGLE(RSR, etm_is_ete(etm), 0x1f0f);
	SINGLE(STALLCTLR, bit(idr[3], 26), 0x50f | when(bit(idr[3], 31), 1 << 13));
	SINGLE(TSCTLR, bits(idr[0], 28, 24), 0x9f);
	SINGLE(SYNCPR, true, 0x1f);
	SINGLE(CCCTLR, bit(idr[0], 7), 0xfff);
	SINGLE(BBCTLR, bit(idr[0], 5) && ranges, 0x100 | ranges);
	SINGLE(TRACEIDR, true, 0x7f);
	SINGLE(QCTLR, bit(idr[0], 14), 0x100 | ranges);
	SINGLE(VICTLR, true, 0x69f | when(bit(idr[3], 24), 1 << 11) | levels << 16);
	SINGLE(VIIECTLR, ranges, ranges * 0x10001);
	SINGLE(VISSCTLR, ranges, ones(has->addresses) * 0x10001);
	SINGLE(VIPCSSCTLR, has->pe_comparators, ones(has->pe_comparators) * 0x10001);
}

static void add_resources(struct etm *etm, const uint32_t *idr, uint32_t levels)
{
	const struct etm_counts *has = &etm->has;

	BANK(SEQEVR, 4, has->states ? 3 : 0, 0x9f9f);
	SINGLE(SEQRSTEVR, has->states, 0x9f);
	SINGLE(SEQSTR, has->states, 3);
	if (etm_is_ete(etm))
		BANK(EXTINSELR, 4, has->inputs, 0xffff);
	else
		SINGLE(EXTINSELR, has->inputs, ones(8 * has->inputs));
	BANK(CNTRLDVR, 4, has->counters, 0xffff);
	BANK(CNTCTLR, 4, has->counters, 0x39f9f);
	BANK(CNTVR, 4, has->counters, 0xffff);
	add_bank(etm, "RSCTLR", RSCTLR, 4, 2, has->selectors, 0x37ffff);
	BANK(SSCCR, 4, has->single_shots,
	     1 << 24 | ones(has->addresses / 2) << 16 | ones(has->addresses));
	BANK(SSCSR, 4, has->single_shots, SSCSR_FIRED | 0xf);
	BANK(SSPCICR, 4, has->pe_comparators ? has->single_shots : 0, ones(has->pe_comparators));
	BANK(ACVR, 8, has->addresses, UINT64_MAX);
	BANK(ACATR, 8, has->addresses, 0x7c | levels << 8);
	BANK(CIDCVR, 8, has->context_ids, ones(8 * bits(idr[2], 9, 5)));
	BANK(VMIDCVR, 8, has->vmids, ones(8 * bits(idr[2], 14, 10)));
	BANK(CIDCCTLR, 4, (has->context_ids + 3) / 4, UINT32_MAX);
	BANK(VMIDCCTLR, 4, (has->vmids + 3) / 4, UINT32_MAX);
}

static void set_core(struct etm *etm, const struct etm_core *core)
{
	const uint32_t *idr = core->idr;

	etm->core = core;
	etm->unit.component.peripheral_id = core->peripheral_id;
	etm->unit.component.devarch = etm_is_ete(etm) ? 0x47705a13 :
							0x47704a13 | bits(idr[1], 7, 4) << 16;
	etm->has = (struct etm_counts){
		.addresses = 2 * bits(idr[4], 3, 0),
		.pe_comparators = bits(idr[4], 15, 12),
		.selectors = 2 * (bits(idr[4], 19, 16) + 1),
		.single_shots = bits(idr[4], 23, 20),
		.context_ids = bits(idr[4], 27, 24),
		.vmids = bits(idr[4], 31, 28),
		.inputs = bits(idr[5], 11, 9),
		.states = bits(idr[5], 27, 25),
		.counters = bits(idr[5], 30, 28),
		.events = bits(idr[0], 11, 10) + 1,
	};
	etm->bank_count = 0;
	add_controls(etm, idr, bits(idr[3], 22, 16));
	add_resources(etm, idr, bits(idr[3], 22, 16));
}

bool etm_set_core(struct unit *unit, const char *name)
{
	const struct etm_core *core = find_core(name);

	if (core)
		set_core((struct etm *)unit, core);
	return core;
}

const struct etm_bank *etm_find_bank(const struct etm *etm, uint32_t offset)
{
	for (unsigned int i = 0; i < etm->bank_count; i++) {
		const struct etm_bank *bank = &etm->banks[i];

		if (offset >= bank->offset + (uint32_t)bank->first * bank->size &&
		    offset < bank->offset + (uint32_t)bank->end * bank->size)
			return bank;
	}
	return NULL;
}
