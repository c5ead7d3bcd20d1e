// SPDX-License-Identifier: GPL-2.0
/* `set`, and `reset`, which is `set` with nothing asked for. */
#include <limits.h>

#include "cmd.h"
#include "config/compile.h"
#include "config/explain.h"
#include "config/script.h"
#include "device/change.h"
#include "image/locate.h"
#include "state/state.h"

static int imagine_units(const struct arguments *arguments, struct units *units)
{
	struct numbers cpus = {};

	if (!arguments->flag[FLAG_DRY_RUN])
		return bad_usage("--core only plans; add --dry-run");
	if (parse_cpus(arguments->flag[FLAG_CPUS] ?: "0", &cpus))
		return BAD_USAGE;

	list_for_each(cpu, &cpus) {
		struct unit *unit = alloc(sizeof(*unit));

		*unit = (struct unit){ NULL, format("/sys/" DEVICES_DIR "/etm%llu", *cpu), *cpu,
				       true };
		if (core_caps(arguments->flag[FLAG_CORE], &unit->caps))
			return BAD_USAGE;
		list_append(units, unit);
	}
	return 0;
}

static int find_units(const struct arguments *arguments, struct units *units)
{
	struct board board;

	if (arguments->flag[FLAG_CORE])
		return imagine_units(arguments, units);
	if (arguments->flag[FLAG_DRY_RUN] ? board_open(&board) : board_open_to_change(&board))
		return FAILED;
	return choose_units(&board, arguments->flag[FLAG_CPUS], ANY_UNITS, units);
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
			unit_warn_if_silent(unit, &image);
		}
		list_append(&state->cpus, cpu_state_of(unit, &image));
		state->cpus.at[i].request = *request;
	}
	return 0;
}

static int print_script(const struct unit *unit, const struct etmx_image *image)
{
	struct script script = script_for_regs(&unit->caps, image);

	if (!unit->ours && script_for_indexed_files(&unit->caps, image, &script))
		return FAILED;
	list_for_each(write, &script) {
		const char *quote = strchr(write->value, ' ') ? "'" : "";

		printf("echo %s%s%s > %s/%s  # %s\n", quote, write->value, quote, unit->dir,
		       write->file,
		       write->reg == ETMX_NR_REGS ?
			       format("CPU %u: back to the default", unit->cpu) :
			       explain_register(&unit->caps, image, write->reg));
	}
	return 0;
}

static int apply(const struct units *units, const struct state *state)
{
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

		if (at && realpath(at + 1, path))
			setting->text = format("%.*s@%s", (int)(at - setting->text), setting->text,
					       path);
	}
}

static int configure(struct arguments *arguments)
{
	struct scope scope = { .elsewhere = arguments->flag[FLAG_CORE] };
	struct state state = {};
	struct units units = {};
	int ret;

	ret = find_units(arguments, &units) ?: locate(&arguments->request, &scope);
	if (ret)
		return ret;
	make_paths_absolute(&arguments->request);
	if (plan(&units, &arguments->request, &state))
		return FAILED;
	if (!arguments->flag[FLAG_DRY_RUN])
		return apply(&units, &state);

	for (size_t i = 0; i < units.count && !ret; i++)
		ret = print_script(units.at[i], &state.cpus.at[i].image);
	return ret;
}

static int run_set(struct arguments *arguments)
{
	if (!arguments->request.count && !arguments->flag[FLAG_PRESET])
		return bad_usage(
			"say what to trace (see 'etmctl set --help'); 'etmctl reset' goes back to the default");
	return configure(arguments);
}

const struct command set_command = {
	.name = "set",
	.usage = "[-C CPUS] [--preset NAME] [OPTION...]",
	.summary = "Replace the configuration of every chosen CPU, or of none",
	.examples = "  etmctl set --preset timing --user\n"
		    "  etmctl set -C 0 --kernel --function ksys_write --nth 100\n"
		    "  etmctl set --dry-run --core cortex-a53 --range 0x400000-0x40ffff\n",
	.flags = BIT(FLAG_CPUS) | BIT(FLAG_PRESET) | BIT(FLAG_DRY_RUN) | BIT(FLAG_CORE),
	.takes_trace_options = true,
	.run = run_set,
};

const struct command reset_command = {
	.name = "reset",
	.usage = "[-C CPUS]",
	.summary = "Go back to the default configuration, which traces everything",
	.examples = "  etmctl reset\n",
	.flags = BIT(FLAG_CPUS) | BIT(FLAG_DRY_RUN),
	.run = configure,
};
