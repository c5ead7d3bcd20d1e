// SPDX-License-Identifier: GPL-2.0
/* Starts a run that outlasts etmctl. */
#include "commands.h"
#include "panic.h"

static void warn_about(const struct unit *unit)
{
	struct etmx_image image;

	if (!unit_read_image(unit, &image))
		unit_warn_if_silent(unit, &image);
	if (why_at_risk(unit))
		note("warning: CPU %u: %s", unit->cpu, why_at_risk(unit));
}

static int start(struct session *session, const struct sink_choice *choice, bool may_skip,
		 struct change *change)
{
	if (!choice->outlasts_reset)
		return session_start(session, choice, may_skip, change);
	if (panic_configure(session, change) || session_start(session, choice, may_skip, change))
		return FAILED;
	return panic_arm(session, change);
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
	if (change_finish(&change, start(&session, choice, !cpus, &change)))
		return FAILED;
	session_remember(&session);
	return 0;
}
