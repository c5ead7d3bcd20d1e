// SPDX-License-Identifier: GPL-2.0
/* Each CPU's trace unit: the registers that the recorder read, and the ID that the kernel gave. */
#include "perf.h"

#define AUXTRACE_CORESIGHT 3
#define LATEST_VERSION	   2
#define MAX_UNITS	   4096

#define ETMIDR_FAMILY GENMASK(11, 8)
#define FAMILY_PTM    3
/* TRFCR_ELx.TS, for the virtual counter. */
#define VIRTUAL_TIMESTAMPS 1
#define TIMESTAMP_SOURCE   "TS_SOURCE"

/* The fields of a PERF_RECORD_AUX_OUTPUT_HW_ID. Before version 0.1, the sink is 0. */
#define ANNOUNCED_ID	  GENMASK(7, 0)
#define ANNOUNCED_SINK	  GENMASK_ULL(39, 8)
#define ANNOUNCED_VERSION GENMASK_ULL(63, 60)

static const struct block_layout {
	u64 magic;
	enum protocol protocol;
	const char *core_type;
	/* How many values there are in version 0, which does not say. */
	size_t first_count;
	const char *values[9];
} layouts[] = {
	{ .magic = 0x3030303030303030ULL,
	  .protocol = PROTOCOL_ETM3,
	  .core_type = "ARMv7-A",
	  .first_count = 4,
	  .values = { "ETMCR", "ETMTRACEIDR", "ETMCCER", "ETMIDR" } },
	{ .magic = 0x4040404040404040ULL,
	  .protocol = PROTOCOL_ETM4,
	  .core_type = "ARM-AA64",
	  .first_count = 7,
	  .values = { "TRCCONFIGR", "TRCTRACEIDR", "TRCIDR0", "TRCIDR1", "TRCIDR2", "TRCIDR8",
		      "TRCAUTHSTATUS", TIMESTAMP_SOURCE } },
	{ .magic = 0x5050505050505050ULL,
	  .protocol = PROTOCOL_ETE,
	  .core_type = "ARM-AA64",
	  .first_count = 8,
	  .values = { "TRCCONFIGR", "TRCTRACEIDR", "TRCIDR0", "TRCIDR1", "TRCIDR2", "TRCIDR8",
		      "TRCAUTHSTATUS", "TRCDEVARCH", TIMESTAMP_SOURCE } },
};

static const struct block_layout *layout_of(u64 magic)
{
	for (size_t i = 0; i < ARRAY_SIZE(layouts); i++)
		if (layouts[i].magic == magic)
			return &layouts[i];
	return NULL;
}

static void take_values(struct perf_unit *unit, const struct block_layout *layout,
			struct bytes values)
{
	struct trace_source *source = &unit->source;

	for (size_t i = 0; i < ARRAY_SIZE(layout->values) && layout->values[i] && values.size;
	     i++) {
		const char *name = layout->values[i];
		u64 value = take_u64(&values);

		if (same(name, TIMESTAMP_SOURCE))
			unit->has_kernel_counter = value == VIRTUAL_TIMESTAMPS;
		else if (same(name, family_of(source)->trace_id_register))
			unit->trace_id = value & 0x7f;
		else
			source_add_register(source, name, (u32)value);
	}
	if (FIELD_GET(ETMIDR_FAMILY, source_register(source, "ETMIDR", 0)) == FAMILY_PTM)
		source->protocol = PROTOCOL_PTM;
}

static int take_unit(struct perf_data *perf, struct bytes *rest, u64 version)
{
	u64 magic = take_u64(rest), cpu = take_u64(rest), count;
	const struct block_layout *layout = layout_of(magic);
	struct perf_unit unit = {};

	if (!layout && rest->size)
		return fail("%s has a trace unit of unknown kind 0x%llx; use a newer etmctl",
			    perf->name, magic);
	count = version || !layout ? take_u64(rest) : layout->first_count;
	if (!layout || count < layout->first_count || count > rest->size / sizeof(u64) ||
	    cpu >= UNNAMED || perf_unit_of(perf, cpu) || perf->units.count == MAX_UNITS)
		return fail("%s has a damaged list of trace units; record it again", perf->name);

	unit.source = (struct trace_source){ .name = format("etm%llu", cpu),
					     .protocol = layout->protocol,
					     .core_type = layout->core_type,
					     .has_cpu = true,
					     .cpu = cpu };
	take_values(&unit, layout, take_bytes(rest, count * sizeof(u64)));
	list_append(&perf->units, unit);
	return 0;
}

int perf_take_units(struct perf_data *perf, struct bytes body)
{
	u32 kind = take_u64(&body), count;
	u64 version = take_u64(&body);

	if (kind != AUXTRACE_CORESIGHT) {
		perf->other_contents =
			"another kind, such as Arm SPE or Intel PT; record with -e cs_etm//";
		return 0;
	}
	if (version > LATEST_VERSION)
		return fail("%s describes its trace units in format %llu; use a newer etmctl",
			    perf->name, version);
	count = take_u64(&body);
	perf->is_snapshot = take_u64(&body);
	for (; count; count--)
		if (take_unit(perf, &body, version))
			return FAILED;
	return 0;
}

struct perf_unit *perf_unit_of(const struct perf_data *perf, u32 cpu)
{
	list_for_each(unit, &perf->units)
		if (unit->source.cpu == cpu)
			return unit;
	return NULL;
}

/*
 * A recorder older than these records does not ask which CPU each is for. The kernel then
 * gives, if it can, the IDs that such a recorder expects.
 */
void perf_take_trace_id(struct perf_data *perf, u64 announcement, u32 cpu)
{
	struct perf_unit *unit = perf_unit_of(perf, cpu);

	if (!unit || FIELD_GET(ANNOUNCED_VERSION, announcement))
		return;
	unit->trace_id = FIELD_GET(ANNOUNCED_ID, announcement) & 0x7f;
	unit->sink = FIELD_GET(ANNOUNCED_SINK, announcement);
	unit->has_announced_id = true;
}
