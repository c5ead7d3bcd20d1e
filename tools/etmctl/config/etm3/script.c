// SPDX-License-Identifier: GPL-2.0
/* The sysfs writes for an image, under mainline's coresight-etm3x. */
#include "config/script.h"
#include "etm3.h"

const struct indexed_file etm3x_files[] = {
	{ "trigger_event", NULL, ETMTRIGGER, ~0ULL },
	{ "enable_event", NULL, ETMTEEVR, ~0ULL },
	{ "fifofull_level", NULL, ETMFFLR, ~0ULL },
	{ "addr_acctype", "addr_idx", ETMACTR, ~0ULL },
	{ "cntr_rld_val", "cntr_idx", ETMCNTRLDVR, ~0ULL },
	{ "cntr_event", "cntr_idx", ETMCNTENR, ~0ULL },
	{ "cntr_rld_event", "cntr_idx", ETMCNTRLDEVR, ~0ULL },
	{ "cntr_val", "cntr_idx", ETMCNTVR, ~0ULL },
	{ "seq_12_event", NULL, ETMSQ12EVR, ~0ULL },
	{ "seq_21_event", NULL, ETMSQ21EVR, ~0ULL },
	{ "seq_23_event", NULL, ETMSQ23EVR, ~0ULL },
	{ "seq_31_event", NULL, ETMSQ31EVR, ~0ULL },
	{ "seq_32_event", NULL, ETMSQ32EVR, ~0ULL },
	{ "seq_13_event", NULL, ETMSQ13EVR, ~0ULL },
	{ "seq_curr_state", NULL, ETMSQR, ~0ULL },
	{ "ctxid_pid", "ctxid_idx", ETMCIDCVR, ~0ULL },
	{ "ctxid_mask", NULL, ETMCIDCMR, ~0ULL },
	{ "sync_freq", NULL, ETMSYNCFR, ~0ULL },
	{ "timestamp_event", NULL, ETMTSEVR, ~0ULL },
	{},
};

static const char *inexpressible(const struct etmx_caps *caps, const struct etmx_image *image,
				 const struct etmx_resources *used)
{
	const u64 *reg = image->reg;

	if (reg[ETMSR])
		return "tracing before the first start point";
	if ((reg[ETMCR] & ETMCR_VMID) || used->of[ETMX_VMID])
		return "a VMID";
	if (used->of[ETMX_RANGE] & ~reg[ETMTECR1])
		return "a range that is not a filter";
	if (reg[ETMTSSCR] && !(reg[ETMTECR1] & ETMTECR1_START_STOP))
		return "a start or stop point that is not a filter";
	for (unsigned int n = 0; n < etmx_count(caps, ETMX_OUTPUT); n++)
		if (reg[ETMEXTOUTEVR + n] != ETM3_NEVER)
			return "an external output";
	if (reg[ETMTECR2] || reg[ETMEXTINSELR] || reg[ETMAUXCR])
		return "setting ETMTECR2, ETMEXTINSELR or ETMAUXCR";
	return NULL;
}

static void add_comparator(struct script *script, const u64 *reg, unsigned int n)
{
	bool in_range = reg[ETMTECR1] & BIT(n / 2);
	u32 point_bits = (reg[ETMTSSCR] >> n) & 0x10001;
	u64 address = reg[ETMACVR + n];

	if (in_range ? n % 2 : !point_bits && !address)
		return;

	script_add(script, "addr_idx", n, ETMACVR + n);
	if (in_range)
		script_add_text(script, "addr_range",
				format("0x%llx 0x%llx", address, reg[ETMACVR + n + 1]), ETMTECR1);
	else if (point_bits)
		script_add(script, point_bits == 1 ? "addr_start" : "addr_stop", address, ETMTSSCR);
	else
		script_add(script, "addr_single", address, ETMACVR + n);
}

int script_for_etm3x(const struct etmx_caps *caps, const struct etmx_image *image,
		     struct script *script)
{
	u32 mode = etm3_mode_of_control(image->reg[ETMCR]);
	struct etmx_image defaults;
	struct etmx_resources used;
	const char *feature;

	etmx_find_used(caps, image, &used);
	feature = inexpressible(caps, image, &used);
	if (feature)
		return fail("%s needs the coresight-etmx driver; load that, or leave this out",
			    feature);
	if (image->reg[ETMTECR1] & ETMTECR1_EXCLUDE)
		mode |= ETM3_MODE_EXCLUDE_RANGES;

	*script = (struct script){};
	script_add_text(script, "reset", "1", ETMX_NR_REGS);
	script_add(script, "mode", mode, ETMCR);
	for (unsigned int n = 0; n < etmx_count(caps, ETMX_ADDRESS); n++)
		add_comparator(script, image->reg, n);

	etmx_default_image(caps, &defaults);
	for (const struct indexed_file *file = etm3x_files; file->name; file++) {
		for (unsigned int n = 0; n < etmx_bank_of(file->reg)->count; n++) {
			enum etmx_reg reg = file->reg + n;

			if (image->reg[reg] == defaults.reg[reg])
				continue;
			if (file->index)
				script_add(script, file->index, n, reg);
			script_add(script, file->name, image->reg[reg], reg);
		}
	}
	return 0;
}
