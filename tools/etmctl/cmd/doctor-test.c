// SPDX-License-Identifier: GPL-2.0
/* `etmctl doctor --test`: prints the findings, and saves them for a bug report. */
#include <sys/utsname.h>

#include "check/check.h"
#include "cmd.h"
#include "device/unit.h"
#include "output/json.h"

static const char *const verdicts[] = {
	[PASSED] = "ok",
	[UNTESTED] = "skipped",
	[BROKEN] = "problem",
	[MEASURED] = "measured",
};

static void say(const struct finding *finding, const char *text)
{
	printf("%-9s CPU %u%s: %s\n", format("%s:", verdicts[finding->verdict]), finding->cpu,
	       finding->sink ? format(" into %s", finding->sink) : "", escape(text, ""));
}

static bool is_same_route(const struct finding *a, const struct finding *b)
{
	return a->cpu == b->cpu && a->sink == b->sink;
}

/* What passed on a route goes on one line, where the first of it is. */
static void print_passes(const struct findings *findings, const struct finding *first)
{
	struct strings names = {};

	list_for_each(finding, findings) {
		if (finding->verdict != PASSED || !is_same_route(finding, first))
			continue;
		if (finding < first)
			return;
		list_append(&names, finding->name);
	}
	say(first, join(&names, ", ", ", "));
}

static void print_finding(const struct findings *findings, const struct finding *finding)
{
	if (finding->verdict == PASSED)
		print_passes(findings, finding);
	else if (finding->verdict == MEASURED)
		say(finding, format("%s: %llu %s", finding->name, finding->value, finding->text));
	else if (finding->verdict == BROKEN)
		say(finding, format("%s: the fault is in %s: %s", finding->name, finding->layer,
				    finding->text));
	else
		say(finding, format("%s: %s", finding->name, finding->text));
}

static void add_finding(json_object *list, const struct finding *finding)
{
	json_object *object = json_child(list, NULL, json_object_new_object());

	json_number(object, "cpu", finding->cpu);
	json_text(object, "sink", finding->sink);
	json_text(object, "check", finding->name);
	json_text(object, "verdict", verdicts[finding->verdict]);
	json_text(object, "layer", finding->layer);
	json_text(object, "text", finding->text);
	if (finding->verdict == MEASURED)
		json_number(object, "value", finding->value);
}

static void add_unit(json_object *list, const struct unit *unit)
{
	json_object *object = json_child(list, NULL, json_object_new_object()), *ids;

	json_number(object, "cpu", unit->cpu);
	json_text(object, "name", unit->node->name);
	json_text(object, "midr", attr_read(cpu_dir(unit->cpu), "regs/identification/midr_el1"));
	ids = json_child(object, "id_registers", json_object_new_object());
	for (unsigned int i = 0;
	     unit->caps.idr[0] && i < CAPABILITY_IDRS && id_register_name(unit->family, i); i++)
		json_text(ids, id_register_name(unit->family, i),
			  format("0x%x", unit->caps.idr[i]));
}

static void add_topology(json_object *object, const struct board *board)
{
	list_for_each(node, &board->nodes) {
		struct strings outputs = {};

		list_for_each(output, &(*node)->outputs)
			list_append(&outputs, (*output)->name);
		json_texts(object, (*node)->name, &outputs);
	}
}

/* It has no host name, serial number, address or program's name. */
static int write_report(FILE *file, const char *path, const struct board *board,
			const struct findings *findings)
{
	json_object *report = json_object_new_object(), *list;
	struct strings features_off = why_features_are_off();
	struct utsname system;

	uname(&system);
	json_text(report, "kernel", system.release);
	json_text(report, "machine", system.machine);
	json_text(report, "board", attr_read(sys_path("firmware/devicetree/base"), "compatible"));
	json_text(report, "driver", board->units.at[0]->driver->name);
	json_texts(report, "features_off", &features_off);
	list = json_child(report, "units", json_object_new_array());
	list_for_each(unit, &board->units)
		add_unit(list, *unit);
	add_topology(json_child(report, "topology", json_object_new_object()), board);
	list = json_child(report, "findings", json_object_new_array());
	list_for_each(finding, findings)
		add_finding(list, finding);
	fputs(json_finish(report), file);
	return finish_file(file, path);
}

int doctor_test(const char *report_path)
{
	size_t counts[ARRAY_SIZE(verdicts)] = {};
	struct findings findings = {};
	struct board board;

	if (check_board(&board, &findings))
		return FAILED;
	list_for_each(finding, &findings) {
		print_finding(&findings, finding);
		counts[finding->verdict]++;
	}
	printf("%zu passed, %zu failed, %zu skipped\n", counts[PASSED], counts[BROKEN],
	       counts[UNTESTED]);

	if (report_path) {
		FILE *file = fopen(report_path, "we");

		if (!file)
			return fail("cannot write %s: %m; choose another file for --report",
				    report_path);
		if (write_report(file, report_path, &board, &findings))
			return FAILED;
	}
	if (counts[BROKEN] || !counts[PASSED])
		return fail("the test failed%s",
			    report_path ? "" : "; --report FILE saves what a bug report needs");
	return 0;
}
