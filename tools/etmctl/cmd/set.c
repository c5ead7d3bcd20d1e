// SPDX-License-Identifier: GPL-2.0
/* `set`, and `reset`, which is `set` with nothing asked for. */
#include "cmd.h"
#include "config/back-end.h"
#include "session/commands.h"

static int print_script(const struct unit *unit, const struct etmx_image *image)
{
	struct script script;

	if (unit->driver->script(unit, image, &script))
		return FAILED;
	list_for_each(write, &script) {
		const char *quote = strchr(write->value, ' ') ? "'" : "";

		printf("echo %s%s%s > %s/%s  # %s\n", quote, write->value, quote, unit->dir,
		       write->file,
		       write->reg == ETMX_NR_REGS ?
			       format("CPU %u: back to the default", unit->cpu) :
			       back_end_of(&unit->caps)
				       ->explain_register(&unit->caps, image, write->reg));
	}
	return 0;
}

static int configure(struct arguments *arguments)
{
	struct configuration plan = {
		.cpus = arguments->flag[FLAG_CPUS],
		.core = arguments->flag[FLAG_CORE],
		.is_dry_run = arguments->flag[FLAG_DRY_RUN],
		.request = arguments->request,
	};
	int ret;

	if (plan.core && !plan.is_dry_run)
		return bad_usage("--core only plans; add --dry-run");
	ret = configuration_plan(&plan);
	if (ret || !plan.is_dry_run)
		return ret ?: configuration_apply(&plan);
	for (size_t i = 0; i < plan.units.count && !ret; i++)
		ret = print_script(plan.units.at[i], &plan.state.cpus.at[i].image);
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
