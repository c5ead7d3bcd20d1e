// SPDX-License-Identifier: GPL-2.0
/* A unit under coresight-etmx, whose `image` file holds all the registers at once. */
#include <linux/perf_event.h>

#include "driver.h"

#define PM_SAVE_NEVER 1

/* Our driver says why it refused, which is more use than an errno. */
int write_or_explain(const struct unit *unit, const char *file, const char *value)
{
	if (!attr_write(unit->dir, file, value))
		return 0;
	if (errno == EINVAL)
		return fail("the driver refused %s: %s", file,
			    attr_read(unit->dir, "last_error") ?: "");
	return FAILED;
}

static int read_image(const struct unit *unit, struct etmx_image *image)
{
	char *rest, *value;

	rest = attr_read(unit->dir, "image");
	if (!rest)
		return FAILED;
	etmx_default_image(&unit->caps, image);
	while ((value = strsep(&rest, "\n")) && *value) {
		enum etmx_reg reg = etmx_reg_by_name(strsep(&value, "="));

		if (reg == ETMX_NR_REGS || !value ||
		    parse_number(value, 0, ~0ULL, &image->reg[reg]))
			return fail(
				"%s/image holds a register that this etmctl does not know; update etmctl",
				unit->dir);
	}
	return 0;
}

static int write_whole_image(const struct unit *unit, const struct etmx_image *image)
{
	struct etmx_image defaults;
	struct strings fields = {};
	enum etmx_reg reg;

	etmx_default_image(&unit->caps, &defaults);
	/* The first is there in any case, since the driver would not see an empty write. */
	etmx_for_each_reg(reg, &unit->caps.has)
		if (image->reg[reg] != defaults.reg[reg] || !fields.count)
			list_append(&fields,
				    format("%s=0x%llx", etmx_reg_name(reg).text, image->reg[reg]));
	return write_or_explain(unit, "image", join(&fields, " ", " "));
}

static int write_image(const struct unit *unit, const struct etmx_image *image,
		       struct etmx_resources *kept)
{
	*kept = unit->caps.has;
	return write_whole_image(unit, image);
}

static int reset_files(const struct unit *unit, const struct etmx_image *image)
{
	return attr_write(unit->dir, "reset", "1") ?: write_whole_image(unit, image);
}

static int adapt_image(const struct unit *unit, struct etmx_image *image)
{
	return 0;
}

static int make_script(const struct unit *unit, const struct etmx_image *image,
		       struct script *script)
{
	*script = script_for_regs(&unit->caps, image);
	return 0;
}

/* Its `etmctl` configuration gives the event the filters and triggers in sysfs. */
static int set_perf_filters(const struct unit *unit, const struct etmx_image *image,
			    struct perf_event_attr *attr)
{
	const char *alias = attr_read(sys_path(PMU_DIR), "events/etmctl");

	if (alias && starts_with(alias, "configid="))
		attr->config2 = strtoull(strchr(alias, '=') + 1, NULL, 0) << 32;
	else if (!set_perf_levels(unit, image, attr))
		return fail(
			"filters and triggers on a TRBE need named configurations, which are off; 'etmctl doctor' says why");
	return 0;
}

/* With the kernel at EL2, it turns a context ID comparator into a VMID comparator. */
static bool sees_thread_ids(const struct unit *unit)
{
	return true;
}

static const char *why_refused(const struct unit *unit, int error, bool on)
{
	const char *why = attr_read(unit->dir, "last_error");

	if (error == ETIME)
		return why ?: "its unit does not respond";
	/* Otherwise the CoreSight core refused, and this is about some earlier write. */
	return error == EINVAL && on && why && strstr(why, "trace IDs") ? why : NULL;
}

static const char *how_to_save(const struct unit *unit)
{
	u64 choice = attr_number_or(sys_path("module/coresight_etmx"), "parameters/pm_save_enable",
				    0);

	return choice == PM_SAVE_NEVER ? "load coresight-etmx without pm_save_enable=1" : NULL;
}

/* It shows the run's own image, whatever became of the hardware. */
static bool run_was_wiped(const struct unit *unit)
{
	return false;
}

const struct driver etmx_driver = {
	.name = "coresight-etmx",
	.description = "coresight-etmx",
	.activates_images = true,
	.has_run_state = true,
	.can_freeze = true,
	.works_in_pid_namespace = true,
	.read_image = read_image,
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
