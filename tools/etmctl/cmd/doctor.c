// SPDX-License-Identifier: GPL-2.0
/* `etmctl doctor`: prints what device/diagnose.c finds, layer by layer. */
#include "cmd.h"
#include "locate/kernel.h"
#include "session/sink.h"

static void say(const char *verdict, const char *text)
{
	printf("%-8s %s\n", verdict, escape(text, ""));
}

static void check_buffer(const struct board *board, const struct node *sink)
{
	struct strings reasons = why_in_use(board, sink);

	list_for_each(reason, &reasons)
		say("warning:", format("buffer %s is in use: %s", sink->name, *reason));
}

/* Returns whether the CPU can be traced. */
static bool check_unit(struct unit *unit)
{
	const char *problem = why_unusable(unit) ?: why_no_buffer(unit);
	struct nodes sinks = node_sinks(unit->node);
	struct strings silences = {};
	struct etmx_image image;
	const char *busy;

	if (!problem && unit_identify(unit))
		problem = error_text();
	if (problem) {
		say("problem:", format("CPU %u: %s", unit->cpu, problem));
		return false;
	}

	busy = why_busy(unit);
	if (busy)
		say("warning:", format("CPU %u: %s", unit->cpu, busy));
	else
		say("ok:", format("CPU %u reaches %s", unit->cpu, nodes_join(&sinks, ", ")));
	if (why_at_risk(unit))
		say("warning:", format("CPU %u: %s", unit->cpu, why_at_risk(unit)));
	if (!unit->driver->writes_to_read && !unit_read_image(unit, &image))
		silences = unit_why_silent(unit, &image);
	list_for_each(reason, &silences)
		say("warning:",
		    format("CPU %u is configured never to trace: %s; 'etmctl reset' mends that",
			   unit->cpu, *reason));
	return true;
}

static int diagnose(void)
{
	struct strings features_off = why_features_are_off();
	const struct driver *driver;
	unsigned int usable = 0;
	struct board board;

	if (board_open(&board)) {
		say("problem:", error_text());
		return fail("nothing can be traced");
	}
	board_link(&board, sink_types);
	driver = board.units.at[0]->driver;
	say("ok:", format("the ETM driver is %s", driver->description));
	if (driver->caveat)
		say("warning:", driver->caveat);
	list_for_each(reason, &features_off)
		say("warning:", *reason);

	if (why_no_thread_ids(board.units.at[0]))
		say("warning:",
		    format("%s; record tells threads apart by time, in user code only, and --tid cannot work",
			   why_no_thread_ids(board.units.at[0])));

	list_for_each(unit, &board.units)
		usable += check_unit(*unit);
	list_for_each(node, &board.nodes)
		if (is_buffer(*node))
			check_buffer(&board, *node);
	if (geteuid())
		say("warning:", "only root can trace; run etmctl as root");
	if (kernel_addresses_are_hidden())
		say("warning:",
		    "kernel addresses are hidden, so kernel trace will not decode; run as root, with sysctl kernel.kptr_restrict at 1 or less");
	return usable ? 0 : fail("nothing can be traced");
}

static int run(struct arguments *arguments)
{
	if (arguments->flag[FLAG_TEST])
		return doctor_test(arguments->flag[FLAG_REPORT]);
	if (arguments->flag[FLAG_REPORT])
		return bad_usage("--report saves the results of --test; add that");
	return diagnose();
}

const struct command doctor_command = {
	.name = "doctor",
	.usage = "[--test [--report FILE]]",
	.summary = "Find out why tracing does not work here, and what to do next",
	.examples = "  etmctl doctor\n"
		    "  etmctl doctor --test --report board.json\n",
	.flags = BIT(FLAG_TEST) | BIT(FLAG_REPORT),
	.run = run,
};
