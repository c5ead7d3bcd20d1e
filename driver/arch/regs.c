// SPDX-License-Identifier: GPL-2.0
/* Looking registers up in the families' tables. */
#include "regs.h"

const struct etmx_family *const etmx_families[ETMX_NR_FAMILIES] = {
#ifdef ETMX_WITH_ETM4
	[ETMX_ETM4] = &etm4_architecture,
#endif
#ifdef ETMX_WITH_ETM3
	[ETMX_ETM3] = &etm3_architecture,
#endif
};

static const char *const resource_names[ETMX_NR_RESOURCES] = {
	[ETMX_CORE] = "trace unit",
	[ETMX_PE_SELECT] = "choice of CPU",
	[ETMX_EVENT] = "event",
	[ETMX_STALL] = "stall control",
	[ETMX_SYNC_PERIOD] = "adjustable sync period",
	[ETMX_ADDRESS_FILTER] = "address comparator",
	[ETMX_PE_FILTER] = "PE comparator",
	[ETMX_SINGLE_FILTER] = "filter by single addresses",
	[ETMX_OUTPUT] = "external output",
	[ETMX_AUXILIARY] = "auxiliary control",
	[ETMX_TIMESTAMPS] = "timestamping",
	[ETMX_CYCLE_COUNTS] = "cycle counting",
	[ETMX_BROADCAST_FILTER] = "branch broadcast filter",
	[ETMX_Q_FILTER] = "Q element filter",
	[ETMX_START_STOP] = "start/stop logic",
	[ETMX_STATUS] = "status register",
	[ETMX_INPUT] = "input selector",
	[ETMX_INPUT_SELECT] = "input selector in TRCEXTINSELR",
	[ETMX_INPUT_EVENT] = "input selector for a PMU event",
	[ETMX_PE_COMPARATOR] = "PE comparator",
	[ETMX_COUNTER] = "counter",
	[ETMX_STATE] = "sequencer state",
	[ETMX_TRANSITION] = "sequencer transition",
	[ETMX_SELECTOR] = "resource selector",
	[ETMX_SINGLE_SHOT] = "single-shot",
	[ETMX_SINGLE_SHOT_PE] = "single-shot PE input",
	[ETMX_ADDRESS] = "address comparator",
	[ETMX_RANGE] = "address range",
	[ETMX_CONTEXT_ID] = "context ID comparator",
	[ETMX_CONTEXT_ID_MASK] = "context ID comparator",
	[ETMX_VMID] = "VMID comparator",
	[ETMX_VMID_MASK] = "VMID comparator",
};

const char *etmx_resource_name(enum etmx_resource resource)
{
	return resource_names[resource];
}

enum etmx_family_id etmx_family_with(enum etmx_reg reg)
{
	enum etmx_family_id id = ETMX_NR_FAMILIES - 1;

	while (id && reg < etmx_families[id]->first_reg)
		id--;
	return id;
}

const struct etmx_bank *etmx_bank_of(enum etmx_reg reg)
{
	const struct etmx_bank *bank = etmx_families[etmx_family_with(reg)]->banks;

	while (reg >= bank->first + bank->count)
		bank++;
	return bank;
}

static struct etmx_name numbered(const char *stem, enum etmx_reg reg)
{
	const struct etmx_bank *bank = etmx_bank_of(reg);
	struct etmx_name name;

	if (bank->count > 1)
		snprintf(name.text, sizeof(name.text), "%s%u", stem,
			 reg - bank->first + etmx_families[etmx_family_with(reg)]->first_number);
	else
		snprintf(name.text, sizeof(name.text), "%s", stem);
	return name;
}

struct etmx_name etmx_reg_name(enum etmx_reg reg)
{
	return numbered(etmx_bank_of(reg)->name, reg);
}

enum etmx_reg etmx_reg_by_name(const char *name)
{
	const struct etmx_bank *bank;
	enum etmx_reg first, reg;

	for (first = 0; first < ETMX_NR_REGS; first += bank->count) {
		bank = etmx_bank_of(first);
		if (strncasecmp(name, bank->name, strlen(bank->name)) != 0)
			continue;
		for (reg = first; reg < first + bank->count; reg++)
			if (!strcasecmp(name, etmx_reg_name(reg).text))
				return reg;
	}
	return ETMX_NR_REGS;
}

struct etmx_name etmx_live_name(enum etmx_reg reg)
{
	return numbered(etmx_bank_of(reg)->live_name, reg);
}

enum etmx_reg etmx_next_reg(const struct etmx_resources *resources, enum etmx_reg reg)
{
	const struct etmx_family *family = etmx_families[resources->family];
	const struct etmx_bank *bank;

	if (reg < family->first_reg)
		reg = family->first_reg;
	for (bank = family->banks; bank->name; bank++)
		for (; reg < bank->first + bank->count; reg++)
			if (resources->of[bank->resource] & BIT(reg - bank->first))
				return reg;
	return ETMX_NR_REGS;
}

u32 etmx_live_bits(const struct etmx_resources *used, enum etmx_reg reg)
{
	const struct etmx_bank *bank = etmx_bank_of(reg);

	return used->of[bank->live_when] & BIT(reg - bank->first) ? bank->live : 0;
}

u64 etmx_reg_fields(const struct etmx_caps *caps, enum etmx_reg reg)
{
	const struct etmx_bank *bank = etmx_bank_of(reg);

	if (!etmx_includes(&caps->has, reg))
		return 0;
	return bank->fields &
	       ~etmx_family_of(caps)->missing_fields(caps, bank->first, reg - bank->first);
}
