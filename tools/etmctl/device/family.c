// SPDX-License-Identifier: GPL-2.0
/* The table of families: ETMv4 with ETE, and PTM with ETMv3. */
#include "etm3/arch/regs.h"
#include "etm4/arch/regs.h"
#include "locate/kernel.h"
#include "driver.h"
#include "family.h"

#define FIRST_ETE 0x47705a13

/*
 * Our driver says. Without it, perf's `contextid` is CONTEXTIDR_EL2, config bit 15, when the
 * kernel runs at EL2, although not on 5.10.
 */
static unsigned int kernel_level(const struct unit *unit)
{
	u64 level = attr_number_or(unit->dir, "kernel_el", 0);

	if (level)
		return level;
	return same(attr_read(sys_path(PMU_DIR), "format/contextid") ?: "", "config:15") ? 2 : 1;
}

static void init_etm4(struct unit *unit)
{
	etm4_caps_init(&unit->caps, kernel_level(unit));
}

static const char *name_etm4(const struct etmx_caps *caps)
{
	return etm4_is_ete(caps) ? "ETE" :
				   format("ETMv4.%llu", FIELD_GET(IDR1_MINOR, caps->idr[1]));
}

static int describe_etm4(const struct unit *unit, u64 trace_id, u64 config,
			 struct trace_source *source)
{
	bool is_ete = etm4_is_ete(&unit->caps);
	u64 idr8;

	if (attr_read_number(unit->dir, "trcidr/trcidr8", &idr8))
		return FAILED;
	source->protocol = is_ete ? PROTOCOL_ETE : PROTOCOL_ETM4;
	source->core_type = "ARM-AA64";
	source_add_register(source, "TRCIDR8", idr8);
	source_add_register(source, "TRCTRACEIDR", trace_id);
	for (unsigned int n = 0; n <= 2; n++)
		source_add_register(source, format("TRCIDR%u", n), unit->caps.idr[n]);
	/* It cannot be read while the CPU is offline. */
	if (is_ete)
		source_add_register(source, "TRCDEVARCH",
				    attr_number_or(unit->dir, "mgmt/trcdevarch", FIRST_ETE));
	source_add_register(source, "TRCCONFIGR", config);
	return 0;
}

static void init_etm3(struct unit *unit)
{
	etm3_caps_init(&unit->caps, running_kernel_start());
}

static const char *name_etm3(const struct etmx_caps *caps)
{
	return format("%s.%llu", etm3_is_ptm(caps) ? "PTMv1" : "ETMv3",
		      FIELD_GET(ETMIDR_MINOR, caps->idr[ETMIDR]));
}

static int describe_etm3(const struct unit *unit, u64 trace_id, u64 config,
			 struct trace_source *source)
{
	source->protocol = etm3_is_ptm(&unit->caps) ? PROTOCOL_PTM : PROTOCOL_ETM3;
	source->core_type = "ARMv7-A";
	source->kernel_start = unit->caps.kernel_start;
	source_add_register(source, "ETMCR", config);
	source_add_register(source, "ETMTRACEIDR", trace_id);
	source_add_register(source, "ETMIDR", unit->caps.idr[ETMIDR]);
	source_add_register(source, "ETMCCER", unit->caps.idr[ETMCCER]);
	return 0;
}

const struct unit_family unit_families[ETMX_NR_FAMILIES] = {
	[ETMX_ETM4] = {
		.id_files = { "trcidr/trcidr0", "trcidr/trcidr1", "trcidr/trcidr2",
			      "trcidr/trcidr3", "trcidr/trcidr4", "trcidr/trcidr5" },
		.prefix = "trc",
		.config_file = "mgmt/trcconfig",
		.trace_id_file = "mgmt/trctraceid",
		.mainline = &etm4x_driver,
		.init_caps = init_etm4,
		.architecture = name_etm4,
		.describe = describe_etm4,
	},
	[ETMX_ETM3] = {
		.id_files = { "mgmt/etmidr", "mgmt/etmccr", "mgmt/etmccer" },
		.prefix = "etm",
		.config_file = "mgmt/etmcr",
		.trace_id_file = "traceid",
		.mainline = &etm3x_driver,
		.init_caps = init_etm3,
		.architecture = name_etm3,
		.describe = describe_etm3,
	},
};

const struct unit_family *family_in(const char *dir)
{
	for (size_t i = 0; i < ARRAY_SIZE(unit_families); i++)
		if (attr_exists(dir, unit_families[i].id_files[0]))
			return &unit_families[i];
	return NULL;
}

const char *id_register_name(const struct unit_family *family, unsigned int n)
{
	return family->id_files[n] ? basename(family->id_files[n]) : NULL;
}

u64 management_register(const struct unit *unit, const char *name)
{
	return attr_number_or(unit->dir, format("mgmt/%s%s", unit->family->prefix, name), 0);
}
