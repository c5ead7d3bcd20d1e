// SPDX-License-Identifier: GPL-2.0
/* A unit under mainline's coresight-etm3x, which saves nothing across a power-down. */
#include "etm3/arch/image.h"
#include "unit.h"

/* Nothing shows a comparator's role. But only the file for that role can be read, or all if none. */
static int read_comparator(const struct unit *unit, unsigned int n, u64 *reg)
{
	bool is_start, is_stop;
	char *range;

	if (set_index(unit, "addr_idx", n))
		return FAILED;
	if (!attr_read_number(unit->dir, "addr_single", &reg[ETMACVR + n]))
		return 0;

	is_start = !attr_read_number(unit->dir, "addr_start", &reg[ETMACVR + n]);
	is_stop = !attr_read_number(unit->dir, "addr_stop", &reg[ETMACVR + n]);
	if (is_start || is_stop) {
		reg[ETMTSSCR] |= BIT(n) << (is_stop ? 16 : 0);
		reg[ETMTECR1] |= ETMTECR1_START_STOP;
	} else if (n % 2 == 0) {
		range = attr_read(unit->dir, "addr_range");
		if (!range)
			return FAILED;
		reg[ETMACVR + n] = strtoull(range, &range, 16);
		reg[ETMACVR + n + 1] = strtoull(range, NULL, 16);
		reg[ETMTECR1] |= BIT(n / 2);
	}
	return 0;
}

static int read_image(const struct unit *unit, struct etmx_image *image)
{
	const char *index = attr_read(unit->dir, "addr_idx");
	u64 *reg = image->reg, mode;

	etmx_default_image(&unit->caps, image);
	if (attr_read_number(unit->dir, "mode", &mode))
		return FAILED;
	for (unsigned int n = 0; n < etmx_count(&unit->caps, ETMX_ADDRESS); n++)
		if (read_comparator(unit, n, reg))
			return FAILED;
	restore_index(unit, "addr_idx", index);

	reg[ETMCR] = etm3_control_of_mode(mode) & etmx_reg_fields(&unit->caps, ETMCR);
	/* Until it is first written, it reads 0 and yet excludes. A level makes the ranges include. */
	if ((mode & (ETM3_MODE_EXCLUDE_KERNEL | ETM3_MODE_EXCLUDE_USER)) ||
	    (!(mode & ETM3_MODE_EXCLUDE_RANGES) && (mode || etm3_lists_addresses(image))))
		reg[ETMTECR1] &= ~ETMTECR1_EXCLUDE;
	return read_indexed_files(unit, etm3x_files, image);
}

static int make_script(const struct unit *unit, const struct etmx_image *image,
		       struct script *script)
{
	return script_for_etm3x(&unit->caps, image, script);
}

static int adapt_image(const struct unit *unit, struct etmx_image *image)
{
	struct etmx_resources used;
	struct etmx_problem problem;
	struct script script;

	if (etmx_activate_image(&unit->caps, image, &used, &problem))
		return fail("%s", problem.text);
	return make_script(unit, image, &script);
}

static bool sees_thread_ids(const struct unit *unit)
{
	return true;
}

static const char *why_refused(const struct unit *unit, int error, bool on)
{
	return NULL;
}

static const char *how_to_save(const struct unit *unit)
{
	return "load coresight-etmx";
}

static bool run_was_wiped(const struct unit *unit)
{
	u64 control;

	return !unit_read_register(unit, "mgmt/etmcr", &control) && (control & ETMCR_POWER_DOWN);
}

const struct driver etm3x_driver = {
	.name = "coresight-etm3x",
	.description =
		"mainline's coresight-etm3x; live state and surviving a power-down need coresight-etmx",
	.caveat =
		"this driver does not show claim tags or authentication; if a unit is busy or silent, a debugger or firmware may be why",
	.writes_to_read = true,
	.reads_from_any_cpu = true,
	.read_image = read_image,
	.write_image = write_script,
	.reset_files = reset_nothing,
	.adapt_image = adapt_image,
	.script = make_script,
	.sees_thread_ids = sees_thread_ids,
	.why_refused = why_refused,
	.how_to_save = how_to_save,
	.run_was_wiped = run_was_wiped,
};
