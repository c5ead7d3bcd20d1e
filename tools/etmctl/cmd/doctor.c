// SPDX-License-Identifier: GPL-2.0
#include <sys/stat.h>

#include "cmd.h"
#include "config/explain.h"
#include "device/unit.h"
#include "image/code.h"

static void say(const char *verdict, const char *text)
{
	printf("%-8s %s\n", verdict, escape(text, ""));
}

static const char *reader_of(const struct node *sink)
{
	struct strings files = find_files("/proc/[0-9]*/fd/*");
	struct stat device, open_file;

	if (stat(format("/dev/%s", sink->name), &device))
		return NULL;
	list_for_each(file, &files)
		if (!stat(*file, &open_file) && S_ISCHR(open_file.st_mode) &&
		    open_file.st_rdev == device.st_rdev)
			return format("%ld", strtol(*file + strlen("/proc/"), NULL, 10));
	return NULL;
}

static void check_buffer(const struct board *board, const struct node *sink)
{
	const char *reader = reader_of(sink);
	bool sysfs_run = false;

	if (reader)
		say("warning:",
		    format("buffer %s is in use: process %s is reading it; end that process",
			   sink->name, reader));

	/* An ETF that only passes trace on is enabled too, in another mode. */
	if (!attr_number_or(sink->dir, "mgmt/ctl", 0) || attr_number_or(sink->dir, "mgmt/mode", 0))
		return;
	list_for_each(unit, &board->units)
		sysfs_run |= unit_is_tracing(*unit) && node_running_sink((*unit)->node) == sink;
	say("warning:",
	    format("buffer %s is in use: %s", sink->name,
		   sysfs_run ? "CPUs are tracing into it; 'etmctl stop' ends that" :
			       "perf, a debugger or another source holds it; end that first"));
}

/* Returns whether the CPU can be traced. */
static bool check_unit(struct unit *unit)
{
	const char *problem = why_unusable(unit) ?: why_no_buffer(unit);
	struct nodes sinks = node_sinks(unit->node);
	struct strings silences = {};
	struct etmx_image image;

	if (!problem && unit_identify(unit))
		problem = error_text();
	if (problem) {
		say("problem:", format("CPU %u: %s", unit->cpu, problem));
		return false;
	}

	say("ok:", format("CPU %u reaches %s", unit->cpu, nodes_join(&sinks, ", ")));
	if (why_at_risk(unit))
		say("warning:", format("CPU %u: %s", unit->cpu, why_at_risk(unit)));
	/* Mainline's configuration cannot be read without writing to it. */
	if (unit->ours && !unit_read_image(unit, &image))
		silences = why_silent(&unit->caps, &image, true);
	list_for_each(reason, &silences)
		say("warning:",
		    format("CPU %u is configured never to trace: %s; 'etmctl reset' mends that",
			   unit->cpu, *reason));
	return true;
}

static int run(struct arguments *arguments)
{
	unsigned int usable = 0;
	struct board board;

	if (board_open(&board)) {
		say("problem:", error_text());
		return fail("nothing can be traced");
	}
	board_link(&board);
	say("ok:",
	    board.units.at[0]->ours ?
		    "the ETM driver is coresight-etmx" :
		    "the ETM driver is mainline's coresight-etm4x; live state and stall levels need coresight-etmx");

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

const struct command doctor_command = {
	.name = "doctor",
	.usage = "",
	.summary = "Find out why tracing does not work here, and what to do next",
	.examples = "  etmctl doctor\n",
	.run = run,
};
