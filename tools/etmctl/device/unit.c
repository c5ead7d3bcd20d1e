// SPDX-License-Identifier: GPL-2.0
#include "config/explain.h"
#include "config/script.h"
#include "unit.h"

/* The ID registers that say what a unit can be asked to do. */
#define CAPABILITY_IDRS 6

/* perf's `contextid` is CONTEXTIDR_EL2, config bit 15, exactly when the kernel runs at EL2. */
static unsigned int kernel_level(void)
{
	static unsigned int level;

	if (!level) {
		const char *pmu = sys_path("bus/event_source/devices/cs_etm");

		level = same(attr_read(pmu, "format/contextid") ?: "", "config:15") ? 2 : 1;
	}
	return level;
}

int unit_identify(struct unit *unit)
{
	for (unsigned int n = 0; n < CAPABILITY_IDRS; n++) {
		u64 value;

		if (attr_read_number(unit->dir, format("trcidr/trcidr%u", n), &value))
			return FAILED;
		unit->caps.idr[n] = value;
	}
	if (!unit->caps.idr[0])
		return fail("its ID registers cannot be read");
	etmx_caps_init(&unit->caps, kernel_level());
	return 0;
}

bool unit_is_tracing(const struct unit *unit)
{
	return attr_number_or(unit->dir, "enable_source", 0);
}

/* Our driver says why it refused, which is more use than an errno. */
static int write_or_explain(const struct unit *unit, const char *file, const char *value)
{
	if (!attr_write(unit->dir, file, value))
		return 0;
	if (errno == EINVAL)
		return fail("the driver refused %s: %s", file,
			    attr_read(unit->dir, "last_error") ?: "");
	return FAILED;
}

int unit_set_tracing(const struct unit *unit, bool on)
{
	if (!attr_write(unit->dir, "enable_source", on ? "1" : "0"))
		return 0;
	if (errno == EBUSY)
		return fail(
			"its unit or sink is busy; end the perf run, debugger or reader that holds it");
	if (errno == ENOMEM)
		return fail(
			"there is no memory for the trace buffer; ask for less with --buffer-size");
	if (unit->ours && errno == ETIME)
		return fail("%s",
			    attr_read(unit->dir, "last_error") ?: "its unit does not respond");
	if (unit->ours && errno == EINVAL && on) {
		const char *why = attr_read(unit->dir, "last_error") ?: "";

		/* Otherwise the CoreSight core refused, and this is about some earlier write. */
		if (strstr(why, "trace IDs"))
			return fail("%s", why);
		errno = EINVAL;
	}
	return fail("it would not start: %m; 'etmctl show' and dmesg say why");
}

int unit_read_image(const struct unit *unit, struct etmx_image *image)
{
	char *rest, *value;

	if (!unit->ours)
		return read_indexed_files(unit, image);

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
	struct strings words = {};
	enum etmx_reg reg;

	etmx_default_image(&unit->caps, &defaults);
	etmx_for_each_reg(reg, &unit->caps.has)
		if (image->reg[reg] != defaults.reg[reg] || reg == TRCVICTLR)
			list_append(&words,
				    format("%s=0x%llx", etmx_reg_name(reg).text, image->reg[reg]));
	return write_or_explain(unit, "image", join(&words, " ", " "));
}

static int write_indexed_files(const struct unit *unit, const struct etmx_image *image)
{
	struct script script;

	if (script_for_indexed_files(&unit->caps, image, &script))
		return FAILED;
	list_for_each(write, &script)
		if (attr_write(unit->dir, write->file, write->value))
			return FAILED;
	return 0;
}

int unit_reset_files(const struct unit *unit, const struct etmx_image *image)
{
	/* For mainline, writing an image begins with a reset anyway. */
	if (!unit->ours)
		return 0;
	return attr_write(unit->dir, "reset", "1") ?: write_whole_image(unit, image);
}

int unit_write_image(const struct unit *unit, const struct etmx_image *image)
{
	struct etmx_resources used;
	struct etmx_image found;
	enum etmx_reg reg;

	if (unit->ours ? write_whole_image(unit, image) : write_indexed_files(unit, image))
		return FAILED;
	if (unit_read_image(unit, &found))
		return FAILED;

	/* Mainline cannot clear every register that is out of use. */
	etmx_find_used(&unit->caps, image, &used);
	etmx_for_each_reg(reg, unit->ours ? &unit->caps.has : &used)
		if (found.reg[reg] != image->reg[reg] && (image->reg[reg] || reg != TRCCCCTLR))
			return fail(
				"%s reads back as 0x%llx, not 0x%llx; is something else writing to %s?",
				etmx_reg_name(reg).text, found.reg[reg], image->reg[reg],
				unit->dir);
	return 0;
}

/* A kernel at EL2 has its thread IDs in the VMID. Our driver makes up for that. */
static bool misses_thread_ids(const struct unit *unit)
{
	return !unit->ours && unit->caps.kernel_el == 2;
}

bool unit_compares_threads(const struct unit *unit)
{
	return unit->caps.has.of[ETMX_CONTEXT_ID] && !misses_thread_ids(unit);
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

int unit_adapt_image(const struct unit *unit, struct etmx_image *image)
{
	struct etmx_resources used;
	struct etmx_problem problem;
	struct script script;

	if (unit->ours)
		return 0;
	if (etmx_activate_image(&unit->caps, image, &used, &problem))
		return fail("%s", problem.text);
	if (misses_thread_ids(unit) && move_thread_ids(unit, &used, &image->reg[TRCCONFIGR]))
		return FAILED;
	if (!used.of[ETMX_CYCLE_COUNTS])
		image->reg[TRCCCCTLR] = 0;
	return script_for_indexed_files(&unit->caps, image, &script);
}

void unit_warn_if_silent(const struct unit *unit, const struct etmx_image *image)
{
	struct strings reasons = why_silent(&unit->caps, image, unit->ours);

	list_for_each(reason, &reasons)
		note("warning: CPU %u will never trace: %s", unit->cpu, *reason);
}

static const char *live_file(enum etmx_reg reg)
{
	return format("live/%s", etmx_live_name(reg).text);
}

int unit_read_live(const struct unit *unit, const struct etmx_image *image, struct live_state *live)
{
	struct etmx_resources used;
	enum etmx_reg reg;

	*live = (struct live_state){};
	if (!unit->ours)
		return 0;

	etmx_find_used(&unit->caps, image, &used);
	etmx_for_each_reg(reg, &used) {
		u64 value;

		if (!etmx_live_bits(&used, reg))
			continue;
		if (attr_read_number(unit->dir, live_file(reg), &value))
			return FAILED;
		list_append(live, (struct live_value){ reg, value });
	}
	return 0;
}

int unit_write_live(const struct unit *unit, const struct live_state *live)
{
	list_for_each(item, live)
		if (write_or_explain(unit, live_file(item->reg), format("0x%llx", item->value)))
			return FAILED;
	return 0;
}
