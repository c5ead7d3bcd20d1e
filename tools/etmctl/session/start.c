// SPDX-License-Identifier: GPL-2.0
/* Starts a run that outlasts etmctl. */
#include "commands.h"

static void warn_about(const struct unit *unit)
{
	struct etmx_image image;

	if (!unit_read_image(unit, &image))
		unit_warn_if_silent(unit, &image);
	if (why_at_risk(unit))
		note("warning: CPU %u: %s", unit->cpu, why_at_risk(unit));
}

int start_run(const char *cpus, const struct sink_choice *choice)
{
	struct session session;
	struct change change;
	struct board board;
	int ret = session_plan(&board, cpus, choice, &session);

	if (ret)
		return ret;
	list_for_each(cpu, &session)
		warn_about(cpu->unit);

	change_begin(&change);
	if (change_finish(&change, session_start(&session, choice, !cpus, &change)))
		return FAILED;
	session_remember(&session);
	return 0;
}
