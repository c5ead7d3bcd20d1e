// SPDX-License-Identifier: GPL-2.0
#include "cmd.h"
#include "record/session.h"

static void warn_about(const struct unit *unit)
{
	struct etmx_image image;

	if (!unit_read_image(unit, &image))
		unit_warn_if_silent(unit, &image);
	if (why_at_risk(unit))
		note("warning: CPU %u: %s", unit->cpu, why_at_risk(unit));
}

static int run(struct arguments *arguments)
{
	const char *cpus = arguments->flag[FLAG_CPUS];
	struct sink_choice choice;
	struct session session;
	struct change change;
	struct board board;
	struct units units;
	int ret;

	ret = parse_sink_choice(arguments, &choice) ?: board_open_to_change(&board);
	ret = ret ?: choose_units(&board, cpus, USABLE_UNITS, &units);
	if (ret)
		return ret;
	board_link(&board);
	if (session_plan(&board, &units, &choice, &session))
		return FAILED;
	list_for_each(unit, &units)
		warn_about(*unit);

	change_begin(&change);
	if (change_finish(&change, session_start(&session, &choice, !cpus, &change)))
		return FAILED;
	session_remember(&session);
	return 0;
}

const struct command start_command = {
	.name = "start",
	.usage = "[-C CPUS] [--sink NAME]",
	.summary = "Start tracing with the configuration in place",
	.examples = "  etmctl start\n"
		    "  etmctl start -C 1 --sink tmc_etf0\n",
	.flags = BIT(FLAG_CPUS) | BIT(FLAG_SINK) | BIT(FLAG_BUFFER_SIZE),
	.run = run,
};
