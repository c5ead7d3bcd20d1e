// SPDX-License-Identifier: GPL-2.0
/*
 * The cores whose bare trace can be decoded. A decoder needs only a few fields of the ID
 * registers: the version, and the sizes of IDs and timestamps. So each row has the values of one
 * core, and the others are inferred to agree with it in those fields.
 */
#include "dump.h"

#define ETM4(idr0, idr1, idr2)                            \
	{                                                 \
		{ "TRCIDR0", idr0 }, { "TRCIDR1", idr1 }, \
		{                                         \
			"TRCIDR2", idr2                   \
		}                                         \
	}
#define ETM3(idr, ccer)                 \
	{                               \
		{ "ETMIDR", idr },      \
		{                       \
			"ETMCCER", ccer \
		}                       \
	}

static const struct dump_core cores[] = {
	{ .names = { "cortex-a32", "cortex-a34", "cortex-a35", "cortex-a53", "cortex-a57",
		     "cortex-a72", "cortex-a73" },
	  .protocol = PROTOCOL_ETM4,
	  .core_type = "ARM-AA64",
	  .registers = ETM4(0x28000ea1, 0x4100f403, 0x488) },
	{ .names = { "cortex-a55", "cortex-a65", "cortex-a75", "cortex-a76", "cortex-a77",
		     "cortex-a78", "cortex-x1", "cortex-r82", "neoverse-e1", "neoverse-n1",
		     "neoverse-v1" },
	  .protocol = PROTOCOL_ETM4,
	  .core_type = "ARM-AA64",
	  .registers = ETM4(0x28000ea1, 0x4100f423, 0x20001088) },
	{ .names = { "cortex-a510", "cortex-a520", "cortex-a710", "cortex-a715", "cortex-a720",
		     "cortex-a725", "cortex-x2", "cortex-x3", "cortex-x4", "cortex-x925",
		     "neoverse-n2", "neoverse-n3", "neoverse-v2", "neoverse-v3" },
	  .protocol = PROTOCOL_ETE,
	  .core_type = "ARM-AA64",
	  .registers = ETM4(0x28000ea1, 0x4100fff0, 0xc0001088) },
	{ .names = { "cortex-r7", "cortex-r8", "cortex-r52" },
	  .protocol = PROTOCOL_ETM4,
	  .core_type = "Cortex-R52",
	  .registers = ETM4(0x28000ea1, 0x4100f423, 0x484) },
	{ .names = { "cortex-a9" },
	  .protocol = PROTOCOL_PTM,
	  .core_type = "Cortex-A9",
	  .registers = ETM3(0x411cf301, 0x8ea) },
	{ .names = { "cortex-a12", "cortex-a15", "cortex-a17" },
	  .protocol = PROTOCOL_PTM,
	  .core_type = "Cortex-A15",
	  .registers = ETM3(0x411cf312, 0x34c01ac2) },
	{ .names = { "cortex-a5", "cortex-a7" },
	  .protocol = PROTOCOL_ETM3,
	  .core_type = "Cortex-A7",
	  .registers = ETM3(0x410cf250, 0x344008f2) },
	{ .names = { "cortex-a8" },
	  .protocol = PROTOCOL_ETM3,
	  .core_type = "Cortex-A8",
	  .registers = ETM3(0x410cf230, 0) },
	{ .names = { "cortex-r4", "cortex-r5" },
	  .protocol = PROTOCOL_ETM3,
	  .core_type = "Cortex-R5",
	  .registers = ETM3(0x4104f230, 0) },
};

int dump_find_core(const char *name, const struct dump_core **core)
{
	struct strings names = {};

	for (*core = cores; *core < cores + ARRAY_SIZE(cores); ++*core) {
		for (const char *const *known = (*core)->names; *known; known++) {
			if (!strcasecmp(name, *known) || !strcasecmp(name, strchr(*known, '-') + 1))
				return 0;
			list_append(&names, *known);
		}
	}
	return bad_usage("there is no core '%s'; use %s", name, join(&names, ", ", " or "));
}
