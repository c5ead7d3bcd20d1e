// SPDX-License-Identifier: GPL-2.0
/* `etmctl status`: prints each unit's run and live state. */
#include "cmd.h"
#include "output/json.h"
#include "session/sink.h"

struct status {
	const struct unit *unit;
	/* NULL unless it is tracing. */
	const struct traced_cpu *run;
	struct live_state live;
	u64 power_losses;
	bool pending;
};

static struct status status_of(const struct unit *unit, const struct session *session)
{
	struct status status = { .unit = unit };
	struct etmx_image image;

	list_for_each(cpu, session)
		if (cpu->unit == unit)
			status.run = cpu;
	if (!status.run || !unit->driver->has_run_state)
		return status;

	status.pending = attr_number_or(unit->dir, "pending", 0);
	status.power_losses = attr_number_or(unit->dir, "stats/power_losses", 0) -
			      status.run->power_losses;
	if (unit_read_image(unit, &image) || unit_read_live(unit, &image, &status.live))
		note("CPU %u: no live state: %s", unit->cpu, error_text());
	return status;
}

static const char *describe_live(const struct live_value *live)
{
	unsigned int base = etmx_families[etmx_family_with(live->reg)]->first_number;
	const struct etmx_bank *bank = etmx_bank_of(live->reg);
	unsigned int number = live->reg - bank->first + base;

	switch (bank->live_when) {
	case ETMX_START_STOP:
		return live->value ? "between a start and a stop point" :
				     "waiting for a start point";
	case ETMX_TRANSITION:
		return format("the sequencer is in state %llu", live->value + base);
	case ETMX_COUNTER:
		return format("counter %u is at %llu", number, live->value);
	default:
		return format("single-shot %u has %sfired", number, live->value ? "" : "not ");
	}
}

static void print_status(const struct status *status)
{
	const struct unit *unit = status->unit;

	printf("CPU %u: ", unit->cpu);
	if (!status->run) {
		puts("not tracing");
		return;
	}

	printf("tracing into %s", status->run->sink ? status->run->sink->name : "an unknown sink");
	if (unit->driver->has_run_state)
		printf(", %llu power-downs survived", power_downs_survived(status->run));
	putchar('\n');
	list_for_each(live, &status->live)
		printf("  %s\n", describe_live(live));
	if (status->pending)
		puts("  changes are pending, until the next start");
	if (status->power_losses)
		printf("  warning: power was lost without notice %llu times\n",
		       status->power_losses);
	if (why_at_risk(unit))
		printf("  warning: %s\n", why_at_risk(unit));
}

static void add_status(json_object *object, const struct status *status)
{
	const struct traced_cpu *run = status->run;
	json_object *live;

	json_number(object, "cpu", status->unit->cpu);
	json_flag(object, "tracing", run);
	json_text(object, "sink", run && run->sink ? run->sink->name : NULL);
	if (!run || !status->unit->driver->has_run_state)
		return;

	json_flag(object, "pending", status->pending);
	json_number(object, "power_downs", power_downs_survived(run));
	json_number(object, "power_losses", status->power_losses);
	live = json_child(object, "live", json_object_new_object());
	list_for_each(item, &status->live)
		json_number(live, etmx_live_name(item->reg).text, item->value);
}

static int run(struct arguments *arguments)
{
	struct session session;
	struct board board;
	struct units units;
	json_object *cpus;
	int ret;

	ret = board_open(&board) ?:
		      choose_units(&board, arguments->flag[FLAG_CPUS], ANY_UNITS, &units);
	if (ret)
		return ret;
	board_link(&board, sink_types);
	if (session_find(&board, &session))
		return FAILED;

	cpus = arguments->flag[FLAG_JSON] ? json_object_new_array() : NULL;
	list_for_each(unit, &units) {
		struct status status = status_of(*unit, &session);

		if (cpus)
			add_status(json_child(cpus, NULL, json_object_new_object()), &status);
		else
			print_status(&status);
	}
	if (cpus)
		json_print_cpus(cpus);
	return 0;
}

const struct command status_command = {
	.name = "status",
	.usage = "[-C CPUS] [--json]",
	.summary = "Show what is tracing, into which sink, and how far its triggers have got",
	.examples = "  etmctl status\n",
	.flags = BIT(FLAG_CPUS) | BIT(FLAG_JSON),
	.run = run,
};
