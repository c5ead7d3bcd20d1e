// SPDX-License-Identifier: GPL-2.0
/* `etmctl show`: prints each unit's configuration in words, or as JSON. */
#include "cmd.h"
#include "config/back-end.h"
#include "config/script.h"
#include "output/json.h"
#include "device/state.h"

struct description {
	const struct unit *unit;
	struct etmx_image image;
	/* The options that made it, if `set` did; else "". */
	const char *options;
	struct strings sentences;
	struct strings warnings;
	bool pending;
};

static int describe(const struct unit *unit, struct description *description)
{
	const char *unusable = why_unusable(unit);
	struct request request;

	description->unit = unit;
	if (unit_read_image(unit, &description->image))
		return fail_on(unit, FAILED);
	request = recall_request(unit, &description->image);
	description->options = escape(request_text(&request), "");
	description->sentences = explain(&unit->caps, &description->image);
	description->warnings = unit_why_silent(unit, &description->image);
	if (unusable)
		list_append(&description->warnings, unusable);
	description->pending = attr_number_or(unit->dir, "pending", 0);
	return 0;
}

static const char *as_text(const struct description *description)
{
	struct strings lines = {};

	if (*description->options)
		list_append(&lines, format("Set with: %s", description->options));
	list_for_each(sentence, &description->sentences)
		list_append(&lines, *sentence);
	if (description->pending)
		list_append(&lines,
			    "This is pending: the run in progress began with something else.");
	list_for_each(warning, &description->warnings)
		list_append(&lines, format("Warning: this can never trace: %s.", *warning));
	return join(&lines, "\n  ", "\n  ");
}

/* Neighbours with the same description share it. */
static void print_descriptions(const struct description *descriptions, size_t count)
{
	struct numbers cpus = {};

	for (size_t i = 0; i < count; i++) {
		list_append(&cpus, descriptions[i].unit->cpu);
		if (i + 1 < count && same(as_text(&descriptions[i]), as_text(&descriptions[i + 1])))
			continue;
		printf("%s:\n  %s\n", name_cpus(&cpus), as_text(&descriptions[i]));
		cpus = (struct numbers){};
	}
}

static void add_description(json_object *object, const struct description *description)
{
	json_object *registers;
	enum etmx_reg reg;

	json_number(object, "cpu", description->unit->cpu);
	json_text(object, "options", *description->options ? description->options : NULL);
	json_texts(object, "sentences", &description->sentences);
	json_texts(object, "warnings", &description->warnings);
	json_flag(object, "pending", description->pending);
	registers = json_child(object, "registers", json_object_new_object());
	etmx_for_each_reg(reg, &description->unit->caps.has)
		json_text(registers, reg_file_name(reg),
			  format("0x%llx", description->image.reg[reg]));
}

static int run(struct arguments *arguments)
{
	struct description *descriptions;
	struct board board;
	struct units units;
	json_object *cpus;
	int ret = board_open(&board);

	if (!ret && board.units.at[0]->driver->writes_to_read)
		ret = board_open_to_change(&board);
	ret = ret ?: choose_units(&board, arguments->flag[FLAG_CPUS], ANY_UNITS, &units);
	if (ret)
		return ret;

	descriptions = alloc(units.count * sizeof(*descriptions));
	for (size_t i = 0; i < units.count; i++)
		if (describe(units.at[i], &descriptions[i]))
			return FAILED;
	if (!arguments->flag[FLAG_JSON]) {
		print_descriptions(descriptions, units.count);
		return 0;
	}

	cpus = json_object_new_array();
	for (size_t i = 0; i < units.count; i++)
		add_description(json_child(cpus, NULL, json_object_new_object()), &descriptions[i]);
	json_print_cpus(cpus);
	return 0;
}

const struct command show_command = {
	.name = "show",
	.usage = "[-C CPUS] [--json]",
	.summary = "Explain the configuration, and warn if it can never trace",
	.examples = "  etmctl show\n"
		    "  etmctl show -C 0 --json\n",
	.flags = BIT(FLAG_CPUS) | BIT(FLAG_JSON),
	.run = run,
};
