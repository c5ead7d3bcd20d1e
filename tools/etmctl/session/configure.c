// SPDX-License-Identifier: GPL-2.0
/* Compiles a request for each chosen unit, and gives it to all of them or to none. */
#include <limits.h>

#include "commands.h"
#include "config/compile.h"
#include "resolve.h"

static int plan_only_units(const struct configuration *configuration, struct units *units)
{
	struct numbers cpus = {};

	if (parse_cpus(configuration->cpus ?: "0", &cpus))
		return BAD_USAGE;

	list_for_each(cpu, &cpus) {
		struct unit *unit = alloc(sizeof(*unit));

		*unit = (struct unit){
			.dir = format("/sys/" DEVICES_DIR "/etm%llu", *cpu),
			.cpu = *cpu,
			.driver = &etmx_driver,
		};
		if (core_caps(configuration->core, &unit->caps))
			return BAD_USAGE;
		list_append(units, unit);
	}
	return 0;
}

static int find_units(const struct configuration *configuration, struct units *units)
{
	struct board board;

	if (configuration->core)
		return plan_only_units(configuration, units);
	if (configuration->is_dry_run ? board_open(&board) : board_open_to_change(&board))
		return FAILED;
	return choose_units(&board, configuration->cpus, ANY_UNITS, units);
}

/* Most CPUs are like the one before. */
static int plan(const struct units *units, const struct request *request, struct state *state)
{
	for (size_t i = 0; i < units->count; i++) {
		const struct unit *unit = units->at[i];
		struct etmx_image image;

		if (i &&
		    !memcmp(unit->caps.idr, units->at[i - 1]->caps.idr, sizeof(unit->caps.idr))) {
			image = state->cpus.at[i - 1].image;
		} else {
			etmx_default_image(&unit->caps, &image);
			if (compile(request, &unit->caps, 0, &image) ||
			    unit_adapt_image(unit, &image))
				return fail_on(unit, FAILED);
			if (unit_check_can_trace(unit, &image, request))
				return fail("CPU %u would never trace: %s; change the filters",
					    unit->cpu, error_text());
			unit_warn_if_silent(unit, &image);
		}
		list_append(&state->cpus, cpu_state_of(unit, &image));
		state->cpus.at[i].request = *request;
	}
	return 0;
}

int configuration_apply(const struct configuration *configuration)
{
	const struct units *units = &configuration->units;
	const struct state *state = &configuration->state;
	struct units tracing = {};
	struct numbers cpus;
	struct change change;
	int ret = 0;

	change_begin(&change);
	for (size_t i = 0; i < units->count && !ret; i++)
		ret = change_image(&change, units->at[i], &state->cpus.at[i].image, true);
	if (change_finish(&change, ret))
		return FAILED;
	remember_requests(state);

	list_for_each(unit, units)
		if (unit_is_tracing(*unit))
			list_append(&tracing, *unit);
	cpus = units_cpus(&tracing);
	if (cpus.count)
		note("%s: still tracing as before; this applies from the next start",
		     name_cpus(&cpus));
	return 0;
}

/* The words are kept for a later boot, which will have another working directory. */
static void make_paths_absolute(struct request *request)
{
	char path[PATH_MAX];

	list_for_each(setting, request) {
		const char *at = setting->text ? strchr(setting->text, '@') : NULL;

		if (at && is_file_name(at + 1) && realpath(at + 1, path))
			setting->text = format("%.*s@%s", (int)(at - setting->text), setting->text,
					       path);
	}
}

int configuration_plan(struct configuration *configuration)
{
	struct scope scope = { .elsewhere = configuration->core };
	struct request *request = &configuration->request;
	int ret;

	ret = find_units(configuration, &configuration->units) ?:
		      request_locate(request, &configuration->units.at[0]->caps, &scope);
	if (ret)
		return ret;
	make_paths_absolute(request);
	return plan(&configuration->units, request, &configuration->state);
}
