// SPDX-License-Identifier: GPL-2.0
/* ETE and ETMv4. They have one register table, so config/ serves both. */
#include "family.h"

#define FIRST_ETE 0x47705a13

static bool is_etm4(const struct etmx_caps *caps)
{
	return !etmx_is_ete(caps);
}

static const char *name_etm4(const struct etmx_caps *caps)
{
	return format("ETMv4.%llu", FIELD_GET(IDR1_MINOR, caps->idr[1]));
}

static void add_etm4_registers(const struct unit *unit, struct trace_source *source)
{
	for (unsigned int n = 0; n <= 2; n++)
		source_add_register(source, format("TRCIDR%u", n), unit->caps.idr[n]);
}

static bool is_ete(const struct etmx_caps *caps)
{
	return etmx_is_ete(caps);
}

static const char *name_ete(const struct etmx_caps *caps)
{
	return "ETE";
}

static void add_ete_registers(const struct unit *unit, struct trace_source *source)
{
	add_etm4_registers(unit, source);
	/* It cannot be read while the CPU is offline. */
	source_add_register(source, "TRCDEVARCH",
			    attr_number_or(unit->dir, "mgmt/trcdevarch", FIRST_ETE));
}

static const struct unit_family families[] = {
	{
		.protocol = PROTOCOL_ETE,
		.matches = is_ete,
		.architecture = name_ete,
		.add_id_registers = add_ete_registers,
	},
	{
		.protocol = PROTOCOL_ETM4,
		.matches = is_etm4,
		.architecture = name_etm4,
		.add_id_registers = add_etm4_registers,
	},
};

const struct unit_family *family_with(const struct etmx_caps *caps)
{
	const struct unit_family *family = families;

	while (!family->matches(caps))
		family++;
	return family;
}
