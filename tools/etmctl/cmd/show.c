// SPDX-License-Identifier: GPL-2.0
#include "cmd.h"
#include "config/explain.h"
#include "config/script.h"
#include "json.h"
#include "state/state.h"

struct account {
	const struct unit *unit;
	struct etmx_image image;
	/* The options that made it, if `set` did; else "". */
	const char *words;
	struct strings sentences;
	struct strings warnings;
	bool pending;
};

static int give_account(const struct unit *unit, struct account *account)
{
	const char *unusable = why_unusable(unit);
	struct request request;

	account->unit = unit;
	if (unit_read_image(unit, &account->image))
		return fail_on(unit, FAILED);
	request = recall_request(unit, &account->image);
	account->words = escape(request_words(&request), "");
	account->sentences = explain(&unit->caps, &account->image);
	account->warnings = why_silent(&unit->caps, &account->image, unit->ours);
	if (unusable)
		list_append(&account->warnings, unusable);
	account->pending = attr_number_or(unit->dir, "pending", 0);
	return 0;
}

static const char *as_text(const struct account *account)
{
	struct strings lines = {};

	if (*account->words)
		list_append(&lines, format("Set with: %s", account->words));
	list_for_each(sentence, &account->sentences)
		list_append(&lines, *sentence);
	if (account->pending)
		list_append(&lines,
			    "This is pending: the run in progress began with something else.");
	list_for_each(warning, &account->warnings)
		list_append(&lines, format("Warning: this can never trace: %s.", *warning));
	return join(&lines, "\n  ", "\n  ");
}

/* Neighbours with the same story share it. */
static void print_accounts(const struct account *accounts, size_t count)
{
	struct numbers cpus = {};

	for (size_t i = 0; i < count; i++) {
		list_append(&cpus, accounts[i].unit->cpu);
		if (i + 1 < count && same(as_text(&accounts[i]), as_text(&accounts[i + 1])))
			continue;
		printf("%s:\n  %s\n", name_cpus(&cpus), as_text(&accounts[i]));
		cpus = (struct numbers){};
	}
}

static void add_account(json_object *object, const struct account *account)
{
	json_object *registers;
	enum etmx_reg reg;

	json_number(object, "cpu", account->unit->cpu);
	json_text(object, "options", *account->words ? account->words : NULL);
	json_texts(object, "sentences", &account->sentences);
	json_texts(object, "warnings", &account->warnings);
	json_flag(object, "pending", account->pending);
	registers = json_child(object, "registers", json_object_new_object());
	etmx_for_each_reg(reg, &account->unit->caps.has)
		json_text(registers, reg_file_name(reg), format("0x%llx", account->image.reg[reg]));
}

static int run(struct arguments *arguments)
{
	struct account *accounts;
	struct board board;
	struct units units;
	json_object *cpus;
	int ret = board_open(&board);

	/* Reading mainline's files means writing their index files. */
	if (!ret && !board.units.at[0]->ours)
		ret = board_open_to_change(&board);
	ret = ret ?: choose_units(&board, arguments->flag[FLAG_CPUS], ANY_UNITS, &units);
	if (ret)
		return ret;

	accounts = alloc(units.count * sizeof(*accounts));
	for (size_t i = 0; i < units.count; i++)
		if (give_account(units.at[i], &accounts[i]))
			return FAILED;
	if (!arguments->flag[FLAG_JSON]) {
		print_accounts(accounts, units.count);
		return 0;
	}

	cpus = json_object_new_array();
	for (size_t i = 0; i < units.count; i++)
		add_account(json_child(cpus, NULL, json_object_new_object()), &accounts[i]);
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
