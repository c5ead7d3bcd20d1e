// SPDX-License-Identifier: GPL-2.0
/* What is done to a unit in the same way whichever driver it has. */
#include "affinity.h"
#include "config/back-end.h"
#include "config/levels.h"
#include "unit.h"

int unit_read_register(const struct unit *unit, const char *file, u64 *value)
{
	cpu_set_t usual;
	int ret;

	if (!unit->driver->reads_from_any_cpu)
		return attr_read_number(unit->dir, file, value);

	if (move_to_cpu(unit->cpu, &usual))
		return fail(
			"%s can be read safely only on its own CPU, where etmctl cannot run: %m",
			file);
	ret = attr_read_number(unit->dir, file, value);
	move_back(&usual);
	return ret;
}

int unit_identify(struct unit *unit)
{
	for (unsigned int n = 0; n < CAPABILITY_IDRS && unit->family->id_files[n]; n++) {
		u64 value;

		if (unit_read_register(unit, unit->family->id_files[n], &value))
			return FAILED;
		unit->caps.idr[n] = value;
	}
	if (!unit->caps.idr[0])
		return fail("its ID registers cannot be read");
	unit->family->init_caps(unit);
	return 0;
}

bool unit_is_tracing(const struct unit *unit)
{
	return attr_number_or(unit->dir, "enable_source", 0);
}

int unit_set_tracing(const struct unit *unit, bool on)
{
	const char *why;
	int error;

	if (!attr_write(unit->dir, "enable_source", on ? "1" : "0"))
		return 0;
	error = errno;
	if (error == EBUSY)
		return fail(
			"its unit or sink is busy; end the perf run, debugger or reader that holds it, or if there is none, reboot");
	if (error == ENOMEM)
		return fail(
			"there is no memory for the trace buffer; ask for less with --buffer-size");
	why = unit->driver->why_refused(unit, error, on);
	if (why)
		return fail("%s", why);
	errno = error;
	return fail("it would not start: %m; 'etmctl show' and dmesg say why");
}

int unit_read_image(const struct unit *unit, struct etmx_image *image)
{
	return unit->driver->read_image(unit, image);
}

int unit_write_image(const struct unit *unit, const struct etmx_image *image)
{
	struct etmx_resources kept;
	struct etmx_image found;
	enum etmx_reg reg;

	if (unit->driver->write_image(unit, image, &kept) || unit_read_image(unit, &found))
		return FAILED;
	etmx_for_each_reg(reg, &kept)
		if (found.reg[reg] != image->reg[reg] && (image->reg[reg] || reg != TRCCCCTLR))
			return fail(
				"%s reads back as 0x%llx, not 0x%llx; is something else writing to %s?",
				etmx_reg_name(reg).text, found.reg[reg], image->reg[reg],
				unit->dir);
	return 0;
}

bool unit_compares_threads(const struct unit *unit)
{
	return unit->caps.has.of[ETMX_CONTEXT_ID] && unit->driver->sees_thread_ids(unit) &&
	       !why_no_thread_ids(unit);
}

int unit_adapt_image(const struct unit *unit, struct etmx_image *image)
{
	return unit->driver->adapt_image(unit, image);
}

struct strings unit_why_silent(const struct unit *unit, const struct etmx_image *image)
{
	return back_end_of(&unit->caps)
		->why_silent(&unit->caps, image, unit->driver->activates_images);
}

int unit_check_can_trace(const struct unit *unit, const struct etmx_image *image,
			 const struct request *request)
{
	return check_can_trace(&unit->caps, image, request, unit->driver->activates_images);
}

void unit_warn_if_silent(const struct unit *unit, const struct etmx_image *image)
{
	struct strings reasons = unit_why_silent(unit, image);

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
	if (!unit->driver->has_run_state)
		return 0;

	etmx_find_used(&unit->caps, image, &used);
	etmx_for_each_reg(reg, &used) {
		u64 value;

		if (!etmx_live_bits(&used, reg))
			continue;
		if (attr_read_number(unit->dir, live_file(reg), &value))
			return FAILED;
		list_append(live, (struct live_value){ .reg = reg, .value = value });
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
