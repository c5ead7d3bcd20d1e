// SPDX-License-Identifier: GPL-2.0
/* A unit under mainline's coresight-etm4x, which programs just what its files were given. */
#include <linux/perf_event.h>

#include "config/explain.h"
#include "driver.h"
#include "indexed-files.h"

#define PM_SAVE_ALWAYS 2
#define OSLSR_LOCKED   BIT(1)

static int make_script(const struct unit *unit, const struct etmx_image *image,
		       struct script *script)
{
	return script_for_indexed_files(&unit->caps, image, script);
}

static int write_image(const struct unit *unit, const struct etmx_image *image,
		       struct etmx_resources *kept)
{
	struct script script;

	/* It cannot clear every register that is out of use. */
	etmx_find_used(&unit->caps, image, kept);
	if (make_script(unit, image, &script))
		return FAILED;
	list_for_each(write, &script)
		if (attr_write(unit->dir, write->file, write->value))
			return FAILED;
	return 0;
}

/* Writing an image begins with a reset anyway. */
static int reset_files(const struct unit *unit, const struct etmx_image *image)
{
	return 0;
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
	if ((*config & CONFIGR_CID) && etmx_is_ete(&unit->caps))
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
	return script_for_indexed_files(&unit->caps, image, &script);
}

static int set_perf_filters(const struct unit *unit, const struct etmx_image *image,
			    struct perf_event_attr *attr)
{
	const u64 *reg = image->reg;

	attr->exclude_user = !!(reg[TRCVICTLR] & VICTLR_EXCLUDE_EL(0));
	attr->exclude_kernel = !can_trace_kernel(&unit->caps, image);
	if (reg[TRCVIIECTLR] || reg[TRCVISSCTLR] || reg[TRCEVENTCTL0R] ||
	    (reg[TRCVICTLR] & EVENT_MASK) != EVENT_ALWAYS)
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

const struct driver mainline_driver = {
	.name = "coresight-etm4x",
	.description =
		"mainline's coresight-etm4x; live state and stall levels need coresight-etmx",
	.caveat =
		"this driver does not show claim tags; if a unit is busy while nothing traces, a debugger or an earlier kernel has claimed it",
	.writes_to_read = true,
	.read_image = read_indexed_files,
	.write_image = write_image,
	.reset_files = reset_files,
	.adapt_image = adapt_image,
	.script = make_script,
	.set_perf_filters = set_perf_filters,
	.sees_thread_ids = sees_thread_ids,
	.why_refused = why_refused,
	.how_to_save = how_to_save,
	.run_was_wiped = run_was_wiped,
};
