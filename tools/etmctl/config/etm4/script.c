// SPDX-License-Identifier: GPL-2.0
/* The sysfs writes for an image, under mainline's coresight-etm4x. */
#include "etm4/arch/image.h"
#include "etm4/arch/mode.h"
#include "config/script.h"

const struct indexed_file etm4x_files[] = {
	{ "pe", NULL, TRCPROCSELR, ~0ULL },
	{ "event", NULL, TRCEVENTCTL0R, ~0ULL },
	{ "event_instren", NULL, TRCEVENTCTL1R, EVENTCTL1R_INSTEN },
	{ "event_ts", NULL, TRCTSCTLR, ~0ULL },
	{ "syncfreq", NULL, TRCSYNCPR, ~0ULL },
	{ "cyc_threshold", NULL, TRCCCCTLR, ~0ULL },
	{ "bb_ctrl", NULL, TRCBBCTLR, ~0ULL },
	{ "event_vinst", NULL, TRCVICTLR, EVENT_MASK },
	{ "s_exlevel_vinst", NULL, TRCVICTLR, VICTLR_EXLEVEL_S },
	{ "ns_exlevel_vinst", NULL, TRCVICTLR, VICTLR_EXLEVEL_NS },
	{ "vinst_pe_cmp_start_stop", NULL, TRCVIPCSSCTLR, ~0ULL },
	{ "seq_event", "seq_idx", TRCSEQEVR, ~0ULL },
	{ "seq_reset_event", NULL, TRCSEQRSTEVR, ~0ULL },
	{ "seq_state", NULL, TRCSEQSTR, ~0ULL },
	{ "cntrldvr", "cntr_idx", TRCCNTRLDVR, ~0ULL },
	{ "cntr_ctrl", "cntr_idx", TRCCNTCTLR, ~0ULL },
	{ "cntr_val", "cntr_idx", TRCCNTVR, ~0ULL },
	{ "res_ctrl", "res_idx", TRCRSCTLR, ~0ULL },
	{ "sshot_ctrl", "sshot_idx", TRCSSCCR, ~0ULL },
	{ "sshot_pe_ctrl", "sshot_idx", TRCSSPCICR, ~0ULL },
	{ "ctxid_pid", "ctxid_idx", TRCCIDCVR, ~0ULL },
	{ "vmid_val", "vmid_idx", TRCVMIDCVR, ~0ULL },
	{},
};

static const char *inexpressible(const struct etmx_image *image, const struct etmx_resources *used)
{
	const u64 *reg = image->reg;
	u32 filters = (reg[TRCVIIECTLR] | FIELD_GET(VIIECTLR_EXCLUDE, reg[TRCVIIECTLR])) & 0xff;

	if (reg[TRCSTALLCTLR] & STALLCTLR_LEVEL)
		return "a stall level above 0";
	for (enum etmx_reg each = TRCEXTINSELR; each < TRCEXTINSELRN + ETMX_MAX_INPUTS; each++)
		if (reg[each])
			return "choosing external inputs";
	if (reg[TRCAUXCTLR] || reg[TRCQCTLR] || (reg[TRCCONFIGR] & CONFIGR_VMIDOPT))
		return "setting TRCAUXCTLR, TRCQCTLR or TRCCONFIGR.VMIDOPT";
	for (unsigned int n = 0; n < ETMX_MAX_ADDRESSES / 2; n++)
		if ((used->of[ETMX_RANGE] & ~filters & BIT(n)) && reg[TRCACVR + 2 * n + 1])
			return "a range that is not a filter";
	return NULL;
}

/* Mainline's reset leaves much behind, so everything outside the banks is written. */
static void add_fields(struct script *script, const struct etmx_caps *caps,
		       const struct etmx_image *image)
{
	for (const struct indexed_file *file = etm4x_files; file->name; file++) {
		for (unsigned int n = 0; n < etmx_bank_of(file->reg)->count; n++) {
			enum etmx_reg reg = file->reg + n;

			if (!etmx_includes(&caps->has, reg) ||
			    (!image->reg[reg] && (file->index || reg == TRCCCCTLR)))
				continue;
			if (file->index)
				script_add(script, file->index, n, reg);
			script_add(script, file->name, etmx_get(file->mask, image->reg[reg]), reg);
		}
	}
}

static void add_comparator(struct script *script, const u64 *reg, unsigned int n)
{
	static const char *const context_types[] = { "none", "ctxid", "vmid", "all" };
	u32 range_bits = (reg[TRCVIIECTLR] >> n / 2) & 0x10001;
	u32 point_bits = (reg[TRCVISSCTLR] >> n) & 0x10001;
	u64 address = reg[TRCACVR + n], type = reg[TRCACATR + n];

	if (!range_bits && !point_bits && !address && !type)
		return;

	script_add(script, "addr_idx", n, TRCACVR + n);
	if (range_bits && n % 2 == 0)
		script_add_text(script, "addr_range",
				format("0x%llx 0x%llx %u", address, reg[TRCACVR + n + 1],
				       range_bits >> 16),
				TRCVIIECTLR);
	else if (point_bits)
		script_add(script, point_bits == 1 ? "addr_start" : "addr_stop", address,
			   TRCVISSCTLR);
	else if (!range_bits && address)
		script_add(script, "addr_single", address, TRCACVR + n);

	if (type & ACATR_CONTEXTTYPE)
		script_add_text(script, "addr_ctxtype",
				context_types[FIELD_GET(ACATR_CONTEXTTYPE, type)], TRCACATR + n);
	if (type & ACATR_CONTEXT)
		script_add(script, "addr_context", FIELD_GET(ACATR_CONTEXT, type), TRCACATR + n);
	if (type & ACATR_EXLEVEL)
		script_add(script, "addr_exlevel_s_ns", FIELD_GET(ACATR_EXLEVEL, type),
			   TRCACATR + n);
}

static void add_masks(struct script *script, const char *file, const u64 *reg, enum etmx_reg first)
{
	if (reg[first] || reg[first + 1])
		script_add_text(script, file, format("0x%llx 0x%llx", reg[first], reg[first + 1]),
				first);
}

int script_for_etm4x(const struct etmx_caps *caps, const struct etmx_image *image,
		     struct script *script)
{
	u32 mode = etm4_mode_of(caps, image);
	struct etmx_resources used;
	const char *feature;

	etmx_find_used(caps, image, &used);
	feature = inexpressible(image, &used);
	if (feature)
		return fail("%s needs the coresight-etmx driver; load that, or leave this out",
			    feature);

	/* Mainline warns if both are set; the level files below say the same. */
	if ((mode & MODE_EXCLUDE_KERNEL) && (mode & MODE_EXCLUDE_USER))
		mode &= ~MODE_EXCLUDE_USER;

	*script = (struct script){};
	script_add_text(script, "reset", "1", ETMX_NR_REGS);
	script_add(script, "mode", mode, TRCCONFIGR);
	add_fields(script, caps, image);
	for (unsigned int n = 0; n < etmx_count(caps, ETMX_ADDRESS); n++)
		add_comparator(script, image->reg, n);
	add_masks(script, "ctxid_masks", image->reg, TRCCIDCCTLR);
	add_masks(script, "vmid_masks", image->reg, TRCVMIDCCTLR);
	return 0;
}
