// SPDX-License-Identifier: GPL-2.0
/* A unit under mainline's coresight-etm4x, which programs just what its files were given. */
#include <linux/perf_event.h>

#include "config/back-end.h"
#include "etm4/arch/image.h"
#include "etm4/arch/mode.h"
#include "driver.h"

#define PM_SAVE_ALWAYS 2
#define OSLSR_LOCKED   BIT(1)

static int read_mode(const struct unit *unit, u64 *reg)
{
	u64 mode;

	if (attr_read_number(unit->dir, "mode", &mode))
		return FAILED;
	/* It reads back bits that the unit lacks. */
	for (const struct etm4_mode_field *field = etm4_mode_fields; field->mode; field++)
		reg[field->reg] = etmx_replace(field->mask, reg[field->reg],
					       etmx_get(field->mode, mode)) &
				  etmx_reg_fields(&unit->caps, field->reg);
	return 0;
}

/* "addr_cmp[N] unused", "... ROLE ADDRESS ctrl(TYPE)" or "... range LOW HIGH USE ctrl(TYPE)". */
static int read_comparator(const struct unit *unit, unsigned int n, u64 *reg)
{
	char *view = set_index(unit, "addr_idx", n) ? NULL : attr_read(unit->dir, "addr_cmp_view");
	const char *type;
	char *numbers;

	if (!view)
		return FAILED;
	numbers = strstr(view, " 0x");
	type = strstr(view, "ctrl(");
	if (!numbers || !type)
		return 0;

	reg[TRCACATR + n] = strtoull(type + strlen("ctrl("), NULL, 16);
	reg[TRCACVR + n] = strtoull(numbers, &numbers, 16);
	if (strstr(view, " range ")) {
		if (n % 2)
			reg[TRCACVR + n] = strtoull(numbers, NULL, 16);
		reg[TRCVIIECTLR] |= BIT(n / 2) << (strstr(view, " exclude ") ? 16 : 0);
	} else if (!strstr(view, " single ")) {
		reg[TRCVISSCTLR] |= BIT(n) << (strstr(view, " stop ") ? 16 : 0);
	}
	return 0;
}

static void read_masks(const struct unit *unit, const char *file, u64 *masks)
{
	char *text = attr_read(unit->dir, file);

	if (text) {
		masks[0] = strtoull(text, &text, 16);
		masks[1] = strtoull(text, NULL, 16);
	}
}

static int read_image(const struct unit *unit, struct etmx_image *image)
{
	const char *index = attr_read(unit->dir, "addr_idx");

	etmx_default_image(&unit->caps, image);
	if (read_mode(unit, image->reg) || read_indexed_files(unit, etm4x_files, image))
		return FAILED;
	for (unsigned int n = 0; n < etmx_count(&unit->caps, ETMX_ADDRESS); n++)
		if (read_comparator(unit, n, image->reg))
			return FAILED;
	restore_index(unit, "addr_idx", index);
	read_masks(unit, "ctxid_masks", &image->reg[TRCCIDCCTLR]);
	read_masks(unit, "vmid_masks", &image->reg[TRCVMIDCCTLR]);
	return 0;
}

static int make_script(const struct unit *unit, const struct etmx_image *image,
		       struct script *script)
{
	return script_for_etm4x(&unit->caps, image, script);
}

/* A kernel at EL2 has its thread IDs in the VMID. */
static bool sees_thread_ids(const struct unit *unit)
{
	return unit->caps.kernel_el != 2;
}

/* Mainline's files cannot choose which register the VMID comes from. An ETE has the right one. */
static int move_thread_ids(const struct unit *unit, const struct etmx_resources *used, u64 *config)
{
	if (used->of[ETMX_CONTEXT_ID])
		return fail("with the kernel at EL2, --tid needs coresight-etmx");
	if ((*config & CONFIGR_CID) && etm4_is_ete(&unit->caps))
		*config |= CONFIGR_VMID;
	*config &= ~CONFIGR_CID;
	return 0;
}

static int adapt_image(const struct unit *unit, struct etmx_image *image)
{
	struct etmx_resources used;
	struct etmx_problem problem;
	struct script script;

	if (etmx_activate_image(&unit->caps, image, &used, &problem))
		return fail("%s", problem.text);
	if (!sees_thread_ids(unit) && move_thread_ids(unit, &used, &image->reg[TRCCONFIGR]))
		return FAILED;
	if (!used.of[ETMX_CYCLE_COUNTS])
		image->reg[TRCCCCTLR] = 0;
	return script_for_etm4x(&unit->caps, image, &script);
}

bool set_perf_levels(const struct unit *unit, const struct etmx_image *image,
		     struct perf_event_attr *attr)
{
	const u64 *reg = image->reg;

	attr->exclude_user = !!(reg[TRCVICTLR] & VICTLR_EXCLUDE_EL(0));
	attr->exclude_kernel = !etm4_back_end.can_trace_kernel(&unit->caps, image);
	return !reg[TRCVIIECTLR] && !reg[TRCVISSCTLR] && !reg[TRCEVENTCTL0R] &&
	       (reg[TRCVICTLR] & EVENT_MASK) == EVENT_ALWAYS;
}

static int set_perf_filters(const struct unit *unit, const struct etmx_image *image,
			    struct perf_event_attr *attr)
{
	if (!set_perf_levels(unit, image, attr))
		return fail(
			"filters and triggers on a TRBE need coresight-etmx; run 'rmmod coresight-etm4x; modprobe coresight-etmx'");
	return 0;
}

static const char *why_refused(const struct unit *unit, int error, bool on)
{
	return NULL;
}

static bool saves(const struct unit *unit)
{
	u64 choice = attr_number_or(sys_path("module/coresight_etm4x"), "parameters/pm_save_enable",
				    0);

	/* It always saves units that are reached by system registers, or come from ACPI. */
	if (!attr_exists(unit->dir, "mgmt/trcpdcr") || !attr_exists(unit->dir, "../of_node"))
		return true;
	if (choice)
		return choice == PM_SAVE_ALWAYS;
	return attr_exists(unit->dir, "../of_node/arm,coresight-loses-context-with-cpu");
}

static const char *how_to_save(const struct unit *unit)
{
	return saves(unit) ? NULL : "load coresight-etmx, or coresight-etm4x with pm_save_enable=2";
}

/* A unit comes back from a power-down locked. */
static bool run_was_wiped(const struct unit *unit)
{
	return attr_number_or(unit->dir, "mgmt/trcoslsr", 0) & OSLSR_LOCKED;
}

const struct driver etm4x_driver = {
	.name = "coresight-etm4x",
	.description =
		"mainline's coresight-etm4x; live state and stall levels need coresight-etmx",
	.caveat =
		"this driver does not show claim tags; if a unit is busy while nothing traces, a debugger or an earlier kernel has claimed it",
	.writes_to_read = true,
	.read_image = read_image,
	.write_image = write_script,
	.reset_files = reset_nothing,
	.adapt_image = adapt_image,
	.script = make_script,
	.set_perf_filters = set_perf_filters,
	.sees_thread_ids = sees_thread_ids,
	.why_refused = why_refused,
	.how_to_save = how_to_save,
	.run_was_wiped = run_was_wiped,
};
